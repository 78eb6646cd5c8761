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
export function columnLines(heads: readonly (string | undefined)[]): Line[] {
  const [only, other] = new Set(heads.filter((it) => it !== undefined));
  return status(other === undefined && only);
}

/** Empty for a row with no header. */
export function columnsOfRow(row: TreeNode, tree: TreeIndex): string | undefined {
  if (row.role !== 'row') return undefined;
  const headers = cellsOf(row).flatMap((cell) => columnOf(cell, row, tree) ?? []);
  const names = headers.map((it) => quoted(wordsOf([it], MAX_COLUMN_CHARS), MAX_COLUMN_CHARS));
  return names.length >= MIN_COLUMNS ? `columns ${names.join(',')}` : '';
}

/** The first line of delimited text may name its values, if a later line has as many. */
export function columnsOfLine(first: string, later: string): string | undefined {
  const [names, values] = [first, later].map((it) => it.split(/[,;\t](?! )/)) as [string[], string[]];
  const areNames = names.length >= MIN_COLUMNS && names.every((it) => /^"?\p{L}/u.test(it));
  const isHead = areNames && first !== later && names.length === values.length;
  return isHead ? `after line 1, ${quoted(first, names.length * MAX_COLUMN_CHARS)}:` : undefined;
}
