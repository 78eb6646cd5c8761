// The names of the columns of what a search has found, without which a row's values mean little.
import { cellsOf, columnOf } from '../../../model/record.js';
import { quoted } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { wordsOf } from '../../wording/node.js';
import { type Line, status } from '../document.js';

const MAX_COLUMN_CHARS = 30;
const MIN_COLUMNS = 3;

/** Rows of several tables get none. */
export function columnLines(columns: readonly (string[] | undefined)[]): Line[] {
  const lists = columns.flatMap((names) => names?.map((it) => quoted(it, MAX_COLUMN_CHARS)).join(',') ?? []);
  return status(new Set(lists).size === 1 && `columns ${lists[0]}`);
}

export function columnsOfRow(row: TreeNode, tree: TreeIndex): string[] | undefined {
  const headers = row.role === 'row' ? cellsOf(row).flatMap((cell) => columnOf(cell, row, tree) ?? []) : [];
  return headers.length >= MIN_COLUMNS ? headers.map((it) => wordsOf([it], MAX_COLUMN_CHARS)) : undefined;
}

/** The first line's names, if a later line has as many values. */
export function columnsOfLine(first: string, later: string): string[] | undefined {
  const [names, values] = [first, later].map((it) => it.split(/[,;\t](?! )/)) as [string[], string[]];
  const areNames = names.length >= MIN_COLUMNS && names.every((it) => /^"?\p{L}/u.test(it));
  return areNames && first !== later && names.length === values.length ? names : undefined;
}
