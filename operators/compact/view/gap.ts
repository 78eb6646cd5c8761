import type { TreeNode } from '../../../model/tree.js';
import { counted, nounFor, title } from '../../wording/node.js';
import { isPlain, isWrapper } from '../../wording/roles.js';
import { isCard, measure } from './measure.js';

/** `… 480 more rows in e6`: what is left out, and the ref that expands it. */
export function gapLine(nodes: readonly TreeNode[], holder: TreeNode): string {
  const [only] = nodes;
  if (nodes.length === 1 && only?.children && !isWrapper(only) && !measure(only).isLine) return closedLine(only);
  return `… ${amountOf(nodes).replace(' ', ' more ')} in ${holder.ref}`;
}

/** `e6 table "Orders" … 480 rows`: a container with none of its content. */
export function closedLine(node: TreeNode): string {
  return `${title(node, 60, true)} … ${amountOf(node.children ?? [])}`;
}

/** `480 rows` if the nodes are all of a kind, or else how many lines they make. */
export function amountOf(nodes: readonly TreeNode[]): string {
  const [first] = nodes;
  const isCountable = first && (first.control || first.role === 'row' || (first.role === 'listitem' && isPlain(first)));
  if (isCountable && nodes.every(({ role }) => role === first.role)) return counted(nodes.length, nounFor(first));
  const areCards = nodes.length > 1 && nodes.every((node, at) => measure(node).isSmall && isCard(nodes, at));
  return areCards ? counted(nodes.length, 'item') : counted(linesIn(nodes), 'line');
}

export function linesIn(nodes: readonly TreeNode[]): number {
  return nodes.reduce((sum, node) => sum + measure(node).lines, 0);
}

export function isShorterThanItsCount(node: TreeNode): boolean {
  return !node.children && !node.options && !isWrapper(node) && measure(node).characters <= 16;
}
