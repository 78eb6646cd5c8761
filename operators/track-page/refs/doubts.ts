// The page may have changed since the agent last saw it, and with it what an element would do.
import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { RawNode } from '../raw-tree.js';
import type { RefLedger } from './ledger.js';
import { FIELD_ROLES, MAX_RECORD_WORDS, plainWordOf, plainWordsOf, wordsOf } from './records.js';

interface Seen {
  node: TreeNode;
  /** Its containers, the nearest first, without the page. */
  around: TreeNode[];
  asShown(node: TreeNode): TreeNode;
  current(ref: string): TreeNode | undefined;
  isNoise(ref: string): boolean;
  wasTarget(ref: string): boolean;
}

/** Why the ref of this node may no longer mean what the agent was shown, as the end of a sentence about it. */
export function doubtAbout(
  node: TreeNode,
  around: TreeNode[],
  ledger: RefLedger,
  isNoise: (node: RawNode) => boolean,
): string | undefined {
  const seen: Seen = {
    node,
    around,
    asShown: (it) => ledger.asShown(it),
    current: (ref) => ledger.holderOf(ref)?.published,
    isNoise: (ref) => [ledger.holderOf(ref)].some((holder) => holder && isNoise(holder)),
    wasTarget: (ref) => ledger.wasTarget(ref),
  };
  // A dropdown that has opened has its options in its name and around it.
  if (node.expanded && ledger.asShown(node).expanded === false) return underAnotherHeading(seen);
  return renamed(seen) ?? underAnotherHeading(seen) ?? (node.control && besideOtherWords(seen));
}

function renamed({ node, asShown, isNoise }: Seen): string | undefined {
  if (asShown(node).name === node.name || isNoise(node.ref)) return undefined;
  return `has changed since you saw it: it is now ${quoted(node.name ?? '', 60)}`;
}

function underAnotherHeading({ around, asShown, isNoise }: Seen): string | undefined {
  const headings = around.map((container) => [asShown(container), container].map(subjectOf));
  const [before, now] = headings.find((pair) => pair.some(Boolean)) ?? [];
  if (!before || !now || before.name === now.name || isNoise(now.ref)) return undefined;
  return `was under ${quoted(before.name ?? '', 60)} when you saw it, and is now under ${quoted(now.name ?? '', 60)}`;
}

/** A button in a row or card means what the words beside it say, so most of them must be as the agent saw them. */
function besideOtherWords({ node, around, asShown, current, isNoise, wasTarget }: Seen): string | undefined {
  for (const container of around) {
    const shown = asShown(container);
    const { length } = wordsOf(shown);
    if ((shown === container && length > wordsOf(node).length) || length > MAX_RECORD_WORDS) break;
    const seen = [...descendants(shown)].flatMap((old) => {
      const now = current(old.ref);
      // The agent knows what it has typed.
      if (now && FIELD_ROLES.has(now.role) && wasTarget(now.ref)) return [];
      return (old.ref !== node.ref && !isNoise(old.ref) && plainWordOf(now ? asShown(now) : old)) || [];
    });
    if (seen.length === 0) continue;
    const words = plainWordsOf(container);
    if (seen.filter((word) => words.includes(word)).length * 2 >= seen.length) break;
    const [before, after] = [seen, words].map((all) => quoted(all.join(' '), 60));
    return `was beside ${before} when you saw it, and is now beside ${after}`;
  }
  return undefined;
}

/** The heading that a container opens with. */
function subjectOf({ children }: TreeNode): TreeNode | undefined {
  const first = children?.[0];
  return first?.role === 'heading' ? [...descendants(first)].find(({ name }) => name) : undefined;
}
