import type { TreeNode } from '../../model/tree.js';
import type { TreeIndex } from '../../model/tree-index.js';
import { isSameButForAge, splitAges, timeless } from './ages.js';

export const DURATIONS = /\d+(?:[.,]\d+)?\s?(?:ms|µs)\b|\d+[.,]\d+\s?s(?:ec(?:onds)?)?\b/g;

/** A footer often says how long the server took to make the page. Anywhere else a duration may be a result. */
function hasRenderTime(node: TreeNode, tree: TreeIndex): boolean {
  return (node.name ?? '').search(DURATIONS) >= 0 && [...tree.lineage(node)].some(({ role }) => role === 'contentinfo');
}

/** A node's name without the figures that move on with no meaning for the agent. A count beside them stays. */
export function withoutChurn(node: TreeNode, tree: TreeIndex): string {
  const { name = '', datetime } = node;
  if (datetime) return `${timeless(name)} ${datetime}`;
  if (hasRenderTime(node, tree)) return name.replace(DURATIONS, '#');
  const { rest, ages } = splitAges(name);
  // An age that has fallen to seconds says that something has just happened.
  return rest + ages.map((age) => (age < 60 ? 's' : 'm')).join('');
}

/** A text without its durations and ages. */
export function withoutTimes(text: string): string {
  return splitAges(text.replace(DURATIONS, '')).rest;
}

/** Whether the change of name from `old` to `now`, which is in `tree`, is no news. A count beside the churn still is. */
export function isChurn(old: TreeNode, now: TreeNode, tree: TreeIndex): boolean {
  const rest = ({ name = '' }: TreeNode): string => name.replace(DURATIONS, '');
  return isSameButForAge(old, now) || (hasRenderTime(now, tree) && rest(old) === rest(now));
}
