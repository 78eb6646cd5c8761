import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { isText } from '../../wording/roles.js';
import type { Slot } from './columns.js';
import { destinationOf } from './tidy.js';

/**
 * The links whose refs would add nothing: a record's second link to one place, and a tag or an author that an earlier
 * record has. A "Delete" with one address in every record is neither, since a script tells them apart.
 */
export function spareRefs(records: readonly TreeNode[], slots: readonly Slot[]): Set<TreeNode> {
  const spare = new Set<TreeNode>();
  const links = slots.map((slot) => slot.filter((node): node is TreeNode => node?.href !== undefined));
  const families = [...links, ...groupBy(links.flat(), ({ href = '' }) => maskDigits(href)).values()];
  const varied = new Set(families.filter((family) => family.some(({ href }) => href !== family[0]?.href)).flat());
  const earlier = new Set<string>();
  for (const [at, record] of records.entries()) {
    const parts = slots.flatMap((slot) => slot[at] ?? []);
    const own = new Set<string>();
    for (const [place, link] of parts.entries()) {
      const destination = destinationOf(link);
      if (!destination || !link.name) continue;
      const key = `${destination} ${link.name}`;
      const isInSentence = [parts[place - 1], parts[place + 1]].some(
        (it) => it && isText(it) && isInline(link, it, record),
      );
      const isShared = earlier.has(key) && (varied.has(link) || isInSentence);
      if (isShared || (own.has(destination) && varied.has(link))) spare.add(link);
      own.add(destination);
      earlier.add(key);
    }
  }
  return spare;
}

function isInline(link: TreeNode, text: TreeNode, record: TreeNode): boolean {
  const holdsBoth = ({ inline, children = [] }: TreeNode): boolean =>
    Boolean(inline) && children.includes(link) && children.includes(text);
  return /\p{L}/u.test(text.name ?? '') && [...descendants(record)].some(holdsBoth);
}
