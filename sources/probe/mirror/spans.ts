// A cell that spans rows or columns leaves places with no cell, and those after them would slip under the wrong header.
import { clipped } from '../../../model/text.js';
import type { NodeFields } from '../../../model/tree.js';
import { oneLine } from '../read/text.js';
import { type ElementRecord, type SemanticNode, semanticNode } from './element-record.js';
import { wordsOf } from './lines.js';

const MAX_REPEATED_CHARS = 30;
const MAX_COLUMNS = 100;

/** The rows of a table's section with a cell in every place. It repeats the cell above it, or the header beside it. */
export function withSpansFilled({ element }: ElementRecord, rows: SemanticNode[]): SemanticNode[] {
  if (!(element instanceof HTMLTableSectionElement || element instanceof HTMLTableElement)) return rows;
  // A table with no headers is there for the layout.
  if (!element.querySelector('[rowspan], [colspan]') || !element.closest('table')?.querySelector('th')) return rows;
  const open: { cell: SemanticNode; lastRow: number; isFirst: boolean }[] = [];
  return rows.flatMap((row, at) => {
    // The only row of a section comes again among the table's own, and has been filled already.
    const holder = row.owner.element.parentElement?.closest('thead, tbody, tfoot, table');
    if (row.fields.role !== 'row' || holder !== element) return row;
    if (isSpacer(row) && open.every(({ lastRow }) => lastRow < at)) return [];
    const cells: SemanticNode[] = [];
    const fill = (cell: SemanticNode, repeats: boolean): void => {
      const fields: NodeFields = { role: cell.fields.role };
      const name = repeats && clipped(oneLine(wordsOf([cell])), MAX_REPEATED_CHARS);
      cells.push(semanticNode(`${row.id}-span-${cells.length}`, row.owner, name ? { ...fields, name } : fields));
    };
    const fillFromAbove = (): void => {
      for (let above = open[cells.length]; above && above.lastRow >= at; above = open[cells.length])
        fill(above.cell, above.isFirst || isHeader(above.cell));
    };
    for (const cell of row.children) {
      fillFromAbove();
      const { element: source } = cell.owner;
      const { rowSpan, colSpan } = source instanceof HTMLTableCellElement ? source : { rowSpan: 1, colSpan: 1 };
      const lastRow = rowSpan === 0 ? rows.length : at + rowSpan - 1;
      const end = cells.length + Math.min(colSpan, MAX_COLUMNS);
      for (let column = cells.length; column < end; column++)
        open[column] = { cell, lastRow, isFirst: column === cells.length };
      cells.push(cell);
      // A cell that is alone in its row is a heading or a note, and has no neighbours to keep in place.
      while (row.children.length > 1 && cells.length < end) fill(cell, isHeader(cell));
    }
    fillFromAbove();
    return cells.length === row.children.length ? row : semanticNode(row.id, row.owner, row.fields, cells);
  });
}

/** One empty cell across the table, which is a gap or the place for a record's details. */
function isSpacer({ fields, children: [cell, other] }: SemanticNode): boolean {
  if (!cell || other || fields.control || cell.fields.name || cell.controls > 0 || cell.children[0]) return false;
  return cell.owner.element instanceof HTMLTableCellElement && cell.owner.element.colSpan > 1;
}

const isHeader = ({ fields }: SemanticNode): boolean => fields.role === 'columnheader';
