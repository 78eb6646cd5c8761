import type { TreeNode } from '../../../model/tree.js';
import { isText } from '../../wording/roles.js';
import { MAX_BAR } from './bar.js';
import { blankRole, isBarItem } from './bar-item.js';
import { MAX_LISTED_REFS } from './brief.js';
import { bundle, chunks, isBundle, regrouped } from './bundle.js';
import { measure } from './measure.js';
import { inRecords, MAX_SERIES, recordKind, underShape } from './series.js';
import { isLabelOf } from './tidy.js';

/** A longer run of controls is a list, with a line for each. */
const MAX_RUN = 60;
/** Up to this many nameless controls may be a board, whose rows matter. */
const MAX_BOARD = 100;
const MAX_TICK_CHARS = 4;

function withLabels(nodes: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  const isPair = (label?: TreeNode, field?: TreeNode): boolean =>
    Boolean(label && !field?.children && isLabelOf(label, field));
  return nodes.flatMap((node, at) => {
    if (isPair(nodes[at - 1], node)) return [];
    return isPair(node, nodes[at + 1]) ? bundle(nodes.slice(at, at + 2), parent) : node;
  });
}

/** Siblings as they are printed: runs of them bundled, and the rest as they are. */
export function bundled(siblings: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  if (siblings.length > MAX_SERIES && siblings.every(({ role }) => role === 'row')) return [...siblings];
  const onOneLine = (run: TreeNode[]): TreeNode[] => [bundle(run, parent)];
  const inBars = (least: number, most: number) => (run: TreeNode[]) =>
    run.length < least || run.length > MAX_RUN ? run : chunks(run, most).flatMap(onOneLine);

  let nodes = regrouped(siblings, blankRole, (run) => {
    const count = run.reduce((sum, node) => sum + measure(node).controls, 0);
    return count > (run.some(({ children }) => children) ? MAX_BOARD : MAX_LISTED_REFS) ? onOneLine(run) : run;
  });
  const records = inRecords(withLabels(nodes, parent), parent);
  nodes = regrouped(
    records,
    (_node, at) => recordKind(records, at),
    (run) => underShape(run, parent),
  );
  nodes = regrouped(nodes, (node) => !isBundle(node) && isBarItem(node) && 'control', inBars(3, MAX_BAR.controls));
  const isTick = (node: TreeNode): boolean => isText(node) && (node.name?.length ?? 0) <= MAX_TICK_CHARS;
  return regrouped(nodes, (node) => isTick(node) && 'tick', inBars(6, 2 * MAX_BAR.controls));
}

const known = new WeakMap<TreeNode, TreeNode[]>();

export function bundledChildren(node: TreeNode): TreeNode[] {
  if (isBundle(node)) return node.children;
  const children = known.get(node) ?? bundled(node.children ?? [], node);
  known.set(node, children);
  return children;
}
