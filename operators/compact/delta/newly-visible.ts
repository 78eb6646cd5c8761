import { descendants, type TreeNode } from '../../../model/tree.js';
import { counted } from '../../wording/node.js';
import { costOf, joined, lineCost, type Passage, passage } from '../passage.js';
import { holderOf, reachable } from '../scene.js';
import { membersOf } from '../view/bundle.js';
import { linesOf, nodesOf, type Part, topPart } from '../view/part.js';
import { printView } from '../view/view.js';
import type { Step } from './entry.js';

export interface NewlyVisibleOptions {
  /** The agent scrolled to look, so it is told what is on screen for the first time even if a keyframe had it. */
  isDeliberate: boolean;
  /** The page was blocked before, so all of it may be new. */
  wasBlocked: boolean;
  /** The nodes that this observation has named already. */
  told: ReadonlySet<TreeNode>;
  successors: Record<string, string>;
}

/** So few lines cost less in full than with their shape, or with the rest of their bar. */
const MAX_FULL_LINES = 3;

/** What has come into view that the agent has not been shown. */
export function newlyVisible(step: Step, budget: number, options: NewlyVisibleOptions): Passage {
  const { after, noisy } = step;
  const fresh = freshLeaves(step, options);
  if (fresh.length === 0) return passage();

  const onPath = after.tree.withAncestors(fresh.map(({ ref }) => ref));
  const enters = ({ ref }: TreeNode): boolean => onPath.has(ref) && !noisy.has(ref);
  const freshLines = (isBrief: boolean): Part[] => {
    const reach = reachable(after).map((root) => topPart(root, after.tree, undefined, isBrief));
    return [...linesOf(reach, enters)];
  };
  const inFull = freshLines(false);
  const lines = inFull.length > MAX_FULL_LINES && Number.isFinite(budget) ? freshLines(true) : inFull;
  if (lines.length === 0) return passage();
  const holder = holderOf(
    lines.flatMap(({ node }) => membersOf(node)),
    after.tree,
  );
  const rest = (count: number): string => `… ${counted(count, 'more line')} in view in ${holder.ref}`;

  const heading = passage('now in view:');
  const tops = topsOf(lines, step);
  const wanted = linesOf(tops, enters);
  const left = budget - costOf(heading) - lineCost(rest(lines.length));
  const view = printView(tops, { budget: left, inView: new Set(), holder, wanted, counts: false });
  const printed = new Set(view.named);
  const missed = lines.filter((line) => !nodesOf(line).some((node) => printed.has(node))).length;
  if (missed === lines.length)
    return { ...passage(...(lineCost(rest(missed)) <= budget ? [rest(missed)] : [])), missed };
  return joined([heading, view, { ...passage(...(missed > 0 ? [rest(missed)] : [])), missed }]);
}

/** Leaves out nodes that are new to the page, which are reported as additions. */
function freshLeaves(
  { before, after, memory }: Step,
  { isDeliberate, wasBlocked, told, successors }: NewlyVisibleOptions,
): TreeNode[] {
  const formerRefs = new Map(Object.entries(successors).map(([old, now]) => [now, old]));
  return after.tree.all([...after.inView]).filter((node) => {
    const ref = formerRefs.get(node.ref) ?? node.ref;
    if (node.children || told.has(node) || (before.inView.has(ref) && !wasBlocked) || !before.tree.has(ref))
      return false;
    return !memory.wasSeenOnScreen(ref) && (isDeliberate || !memory.wasPrintedWhole(ref));
  });
}

/** The innermost container of all the lines: those around it would only repeat what the agent knows. */
function topsOf(lines: readonly Part[], { after }: Step): Part[] {
  const containers = after.tree.all(lines.map((line) => (line.parent ?? line).node.ref));
  const holder = holderOf(containers, after.tree);
  const roots = reachable(after);
  const isReachable = roots.some((root) => root === after.tree.root || [...descendants(root)].includes(holder));
  return (isReachable ? [holder] : roots).map((root) => topPart(root, after.tree, undefined, lines[0]?.isBrief));
}
