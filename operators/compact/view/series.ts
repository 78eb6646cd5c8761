import { descendants, type TreeNode } from '../../../model/tree.js';
import { isPlain } from '../../wording/roles.js';
import { blankRole, isBarItem, isLabel } from './bar-item.js';
import { bundle, chunks, isBundle, regrouped } from './bundle.js';
import { isCard, measure } from './measure.js';
import { shapeOf } from './shape.js';
import { cellsOf, isHeaderRow } from './table.js';
import { isLabelOf } from './tidy.js';

const MAX_RECORD = { characters: 500, nodes: 40 };
const MIN_SERIES = 3;
/** Lining up a longer series would take more time than a step has. */
export const MAX_SERIES = 300;
const MAX_PERIOD = 8;

export function inRecords(nodes: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  const isFlat = (node: TreeNode): boolean =>
    !node.children && (isLabel(node) || isBarItem(node) || node.role === 'checkbox');
  return regrouped(
    nodes,
    (node) => isFlat(node) && 'flat',
    (run) => inPeriods(run, parent),
  );
}

/** Splits a flat run whose roles repeat into its records, as a CSS grid's are. What precedes them stays. */
function inPeriods(run: TreeNode[], parent: TreeNode): TreeNode[] {
  for (let period = 2; period <= Math.min(MAX_PERIOD, run.length / 2); period++) {
    let start = run.length - period;
    while (start > 0 && run[start - 1]?.role === run[start - 1 + period]?.role) start--;
    const length = run.length - start;
    // With a part of a record left over, there is no telling where each begins.
    if (start >= period || length < 2 * period || length % period !== 0) continue;
    const roles = run.slice(-period);
    if (roles.every(({ role }) => role === roles[0]?.role)) break;
    return [...run.slice(0, start), ...chunks(run.slice(start), period).map((record) => bundle(record, parent))];
  }
  return run;
}

export function recordKind(siblings: readonly TreeNode[], position: number): string | undefined {
  const node = siblings[position] as TreeNode;
  if (!node.children || isBarItem(node) || blankRole(node)) return undefined;
  const { nodes, characters, containers, isLine } = measure(node);
  if (node.role === 'row') return isLine && !isHeaderRow(node) ? `row of ${cellsOf(node).length}` : undefined;
  if (nodes > MAX_RECORD.nodes || characters > MAX_RECORD.characters) return undefined;
  if (containers > (node.role === 'article' ? 1 : 0)) return undefined;
  // A field is easier to find on a line of its own than in a blank.
  if (isBundle(node) && isLabelOf(node.children[0] as TreeNode, node.children[1])) return undefined;
  // A paragraph is read as a sentence, however like the next it is.
  const isProse = node.role === 'group' && node.inline && !isCard(siblings, position);
  const isRecord =
    node.control || node.role === 'listitem' || node.role === 'article' || (isPlain(node) && node.role === 'group');
  return isRecord && !isProse && measure(node).controls > 0 ? node.role : undefined;
}

/** A title bar before a series or a pager after it begins in another way than the records do, and is left out. */
export function underShape(run: TreeNode[], parent: TreeNode): TreeNode[] {
  if (run.length < MIN_SERIES || run.length > MAX_SERIES) return run;
  const openings = run.map((record) =>
    record.role === 'group' ? [...descendants(record)].find((it) => !it.children)?.role : '',
  );
  const isUsual = (opening: string | undefined): boolean => openings.indexOf(opening) < openings.lastIndexOf(opening);
  const [start, end] = [openings.findIndex(isUsual), openings.findLastIndex(isUsual) + 1];
  const series = run.slice(start, end);
  const shape = series.length >= MIN_SERIES ? shapeOf(series) : undefined;
  return shape ? [...run.slice(0, start), bundle(series, parent, shape), ...run.slice(end)] : run;
}
