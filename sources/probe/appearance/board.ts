// The cells of a board or the seats of a hall, whose rows the markup does not give.
import type { SemanticNode } from '../mirror/element-record.js';
import { boxOf } from '../read/reach.js';

const MIN_CELLS = 6;
const MAX_CELLS = 1000;
/** A played cell shows a letter or a number. */
const MAX_MARK_CHARS = 2;
const MAX_UNEVEN_LINES = 30;

const isCell = ({ fields, children }: SemanticNode): boolean =>
  fields.control === true && children.length === 0 && (fields.name?.length ?? 0) <= MAX_MARK_CHARS;

/** `3 rows of 3`, if the controls among these nodes are like cells that come row by row, or column by column. */
export function boardOf(nodes: readonly SemanticNode[]): string | undefined {
  if (nodes.length < MIN_CELLS || nodes.length > MAX_CELLS) return undefined;
  if (!nodes.every((node) => node.controls === 0 || isCell(node))) return undefined;
  const cells = nodes.filter(isCell);
  if (cells.length < MIN_CELLS || cells.every(({ fields }) => fields.name)) return undefined;
  if (cells.some(({ owner }) => owner.field)) return undefined;
  const boxes = cells.map(({ owner }) => boxOf(owner.element));
  return linesOf(boxes, 'rows', 'top', 'left') ?? linesOf(boxes, 'columns', 'left', 'top');
}

function linesOf(boxes: DOMRect[], noun: string, across: 'top' | 'left', along: 'top' | 'left'): string | undefined {
  const lengths: number[] = [];
  for (const [at, box] of boxes.entries()) {
    const last = boxes[at - 1];
    const half = Math.min(box.width, box.height) / 2;
    if (last && Math.abs(box.width - last.width) + Math.abs(box.height - last.height) > half) return undefined;
    if (!last || box[across] - last[across] > half) lengths.push(1);
    else if (box[across] - last[across] < -half || box[along] <= last[along]) return undefined;
    else lengths.push((lengths.pop() ?? 0) + 1);
  }
  const [first = 0, last] = [lengths[0], lengths.at(-1)];
  if (lengths.length < 2 || lengths.length > boxes.length / 2) return undefined;
  if (lengths.slice(0, -1).every((length) => length === first))
    return `${lengths.length} ${noun} of ${first}${last === first ? '' : `, the last of ${last}`}`;
  return lengths.length <= MAX_UNEVEN_LINES ? `${noun} of ${lengths.join(', ')}` : undefined;
}
