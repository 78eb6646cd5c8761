// Records that keep their first words, such as a weekday or a field's label, while the rest passes from one to another.
import { descendants, type TreeNode } from '../../../model/tree.js';
import { hasControl, plainWordOf, type Siblings } from './records.js';

/** A node that is taken for the same one, as it was and as it is. */
export interface Survivor {
  old: TreeNode;
  now: TreeNode;
}

const contentCache = new WeakMap<TreeNode, Set<string>>();

/** What a record says of itself. Its buttons and bare figures are left out: they change for other reasons. */
function contentOf(record: TreeNode): Set<string> {
  let content = contentCache.get(record);
  if (!content) {
    content = new Set();
    for (const node of descendants(record)) {
      const word = plainWordOf(node);
      if (word && /\p{L}/u.test(word)) content.add(word);
      if (node.value) content.add(node.value);
    }
    contentCache.set(record, content);
  }
  return content;
}

/** For each word, the one node that holds it, or null if several do. */
function holdersOf(nodes: readonly TreeNode[]): Map<string, TreeNode | null> {
  const holders = new Map<string, TreeNode | null>();
  for (const node of nodes) for (const word of contentOf(node)) holders.set(word, holders.has(word) ? null : node);
  return holders;
}

/** The records, as they now are, that handed their own words to a neighbour or took a neighbour's. */
export function shuffledAmong(
  survivors: readonly Survivor[],
  before: Siblings,
  after: readonly TreeNode[],
): TreeNode[] {
  const lacking = (a: TreeNode, b: TreeNode): string[] => [...contentOf(a)].filter((word) => !contentOf(b).has(word));
  const changed = survivors
    .filter(({ old }) => before.isRecord(old) && hasControl(old))
    .map(({ old, now }) => ({ old, now, lost: lacking(old, now), gained: lacking(now, old) }))
    .filter(({ lost, gained }) => lost.length + gained.length > 0);
  // Words can only have left a record that changed or went, so one edit in a long list costs no pass over it.
  if (changed.length === 0 || (changed.length === 1 && after.length === before.nodes.length)) return [];

  const [had, has] = [holdersOf(before.nodes), holdersOf(after)];
  const handed = new Set(changed.flatMap(({ gained }) => gained.filter((word) => had.get(word) && has.get(word))));
  const isHanded = (word: string): boolean => handed.has(word);
  // One word that moves is a badge or a status, unless the records have nothing else to be known by.
  const isNameless = (old: TreeNode, lost: string[]): boolean =>
    [...contentOf(old)].every((word) => !had.get(word) || lost.includes(word));
  return changed
    .filter(
      ({ old, lost, gained }) => [...lost, ...gained].some(isHanded) && (handed.size > 1 || isNameless(old, lost)),
    )
    .map(({ now }) => now);
}
