import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { isWrapper } from '../../wording/roles.js';

/** A grid may wrap a row's cells, or its rows, in a few plain elements. */
const MAX_WRAPPERS = 3;

export function cellsOf({ children = [] }: TreeNode, wrappers = MAX_WRAPPERS): TreeNode[] {
  if (wrappers === 0 || !children.some(isWrapper)) return children;
  return children.flatMap((child) => (isWrapper(child) ? cellsOf(child, wrappers - 1) : child));
}

export function isHeaderRow(node: TreeNode | undefined): boolean {
  return node?.role === 'row' && cellsOf(node).at(-1)?.role === 'columnheader';
}

/** The header of the column that a node is in, if the table is regular enough to tell. */
export function columnOf(node: TreeNode, row: TreeNode, tree: TreeIndex): TreeNode | undefined {
  let rows = [...tree.lineage(tree.parentOf(row))].find((above) => !isWrapper(above))?.children ?? [];
  while (rows[0] && isWrapper(rows[0])) rows = rows[0].children ?? [];
  // Of several header rows, the last is the most exact.
  const body = rows.findIndex((it) => !isHeaderRow(it));
  const header = body === 0 ? undefined : rows.at(body < 0 ? -1 : body - 1);
  if (!header || isHeaderRow(row)) return undefined;
  const [headers, cells] = [cellsOf(header), cellsOf(row)];
  const around = new Set(tree.lineage(node));
  return headers.length === cells.length ? headers[cells.findIndex((cell) => around.has(cell))] : undefined;
}
