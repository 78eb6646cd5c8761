import { isCell } from '../../model/node-kinds.js';
import { cellsOf, isHeaderRow } from '../../model/record.js';
import { runsOf } from '../../model/sequence.js';
import type { TreeNode } from '../../model/tree.js';
import { isMention, type Line, type Span } from './document.js';

/** Fewer cost less than the words that stand for them. */
const MIN_SAME_CELLS = 4;

const rowOf = ({ kind, told = [], cut = [] }: Line): TreeNode | undefined =>
  kind === 'content' && cut.length === 0 && told[0]?.role === 'row' && !isHeaderRow(told[0]) ? told[0] : undefined;

/** In a wide table of statuses and figures, many cells of a row read as those above them do. */
export function withCellsOnce(lines: readonly Line[]): Line[] {
  return lines.map((it, at) => {
    const last = lines[at - 1];
    const [cells, above] = [it, last].map((line) => {
      const row = line && line.depth === it.depth && line.mark === it.mark ? rowOf(line) : undefined;
      return row ? cellsOf(row) : [];
    }) as [TreeNode[], TreeNode[]];
    if (cells.length <= MIN_SAME_CELLS || cells.length !== above.length) return it;
    const isText = (cell?: TreeNode): boolean =>
      !!cell && isCell(cell) && !cell.children && !cell.control && !cell.struck;
    const isSame = (cell: TreeNode): boolean => {
      const other = above[cells.indexOf(cell)];
      return isText(cell) && isText(other) && cell.name === other?.name;
    };
    const runs = runsOf(cells, (cell, before) => isSame(cell) && isSame(before));
    const long = runs.filter((run) => run.filter(({ name }) => name).length >= MIN_SAME_CELLS);
    return long.length > 0 ? { ...it, spans: long.reduce(withoutRun, it.spans) } : it;
  });
}

function withoutRun(spans: readonly Span[], run: TreeNode[]): readonly Span[] {
  const [start, end] = [run[0], run.at(-1)].map((cell) => spans.findIndex((it) => isMention(it) && it.node === cell));
  if (start === undefined || end === undefined || start < 0 || end < start) return spans;
  return spans.toSpliced(start, end - start + 1, `(${run.length} cells as above)`);
}
