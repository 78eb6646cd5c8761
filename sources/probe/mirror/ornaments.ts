// What is drawn for the sake of something else in the tree, and would only repeat it.
import { boxOf } from '../read/reach.js';
import type { ElementRecord, Piece, SemanticNode } from './element-record.js';

const EDITOR_OR_CODE = 'pre, textarea, [contenteditable], [role=textbox]';
const MAX_GUTTER_WRAPPERS = 3;
const MAX_FRAME_ROWS = 3;
const MAX_FRAME_PX = 8;

/** Leaves out the tick or the box that is drawn over a checkbox. */
export function withoutTicks(content: Piece[]): Piece[] {
  const isCheckable = (piece: Piece): piece is Extract<Piece, { node: SemanticNode }> =>
    'node' in piece && piece.node.owner.field !== undefined && piece.node.fields.checked !== undefined;
  if (content.length < 2 || !content.some(isCheckable)) return content;
  const fields = content.filter(isCheckable).map(({ node }) => boxOf(node.owner.element));
  return content.filter((piece) => {
    if (!('node' in piece) || !isWordlessPart(piece.node)) return true;
    const { x, y, width, height } = boxOf(piece.node.owner.element);
    const [across, down] = [x + width / 2, y + height / 2];
    return !fields.some(
      (box) => width <= 2 * box.width && across > box.left && across < box.right && down > box.top && down < box.bottom,
    );
  });
}

/** A component may listen on the part that holds its label, which is no control of its own. */
export function withoutFace(control: SemanticNode): SemanticNode {
  const [part, second] = control.children;
  const isFace = part?.fields.role === 'clickable' && part.weight === 1 && part.fields.name === control.fields.name;
  return isFace && !second ? { ...control, children: [], weight: 1, controls: 1 } : control;
}

/** What a table holds whose other cells are only a frame around it, too thin to hold anything. */
export function withoutFrame({ fields, children }: SemanticNode): SemanticNode | undefined {
  if (fields.role !== 'table' || fields.name || children.length > MAX_FRAME_ROWS) return undefined;
  const rows = children[0]?.fields.role === 'group' && !children[1] ? children[0].children : children;
  if (rows.length > MAX_FRAME_ROWS) return undefined;
  const isEdge = ({ fields, children, owner }: SemanticNode): boolean => {
    if (fields.role !== 'cell' || fields.name || fields.control || children.length > 0) return false;
    const { width, height } = boxOf(owner.element);
    return Math.min(width, height) < MAX_FRAME_PX;
  };
  const cells = rows.flatMap(({ children }) => children);
  const [held, other] = cells.filter((it) => !isEdge(it));
  const isFrame = cells.length > 2 && !other && held?.children.length === 1;
  return isFrame && [held, ...rows].every((it) => !it.fields.control) ? held.children[0] : undefined;
}

/** An icon or a box that counts as a control only by its cursor or its listener. */
export function isWordlessPart({ fields, children, owner }: SemanticNode): boolean {
  const isDrawn = /^(clickable|img|switch)$/.test(fields.role) && !owner.reading?.look.fields?.control;
  return fields.control === true && isDrawn && children.length === 0 && !/\S/.test(owner.element.textContent ?? '');
}

/** A column of rising numbers that stands beside an editor or a block of code. Folded lines leave gaps in it. */
export function areLineNumbers({ element }: ElementRecord, nodes: SemanticNode[]): boolean {
  if (nodes.length === 0 || !nodes.every(({ fields }) => fields.role === 'text' && /^[\d\n]+$/.test(fields.name ?? '')))
    return false;
  const numbers = nodes.flatMap(({ fields }) => (fields.name ?? '').split('\n').map(Number));
  const steps = numbers.slice(1).map((number, at) => number - (numbers[at] as number));
  if (steps.some((step) => step < 1) || 2 * steps.filter((step) => step === 1).length <= steps.length) return false;
  const column = boxOf(element);
  let around: Element | null = element;
  for (let level = 0; around && level < MAX_GUTTER_WRAPPERS; level++, around = around.parentElement) {
    const next = around.nextElementSibling;
    const code = next?.matches(EDITOR_OR_CODE) ? next : next?.querySelector(EDITOR_OR_CODE);
    if (!code) continue;
    const { left, top, bottom } = boxOf(code);
    return left > column.left && left < column.right + column.width && top < column.bottom && bottom > column.top;
  }
  return false;
}

/** A bar that is fixed in place may have a copy beside it, which only keeps its room free and lies under it. */
export function withoutSpacers(parts: readonly (ElementRecord | Text)[]): readonly (ElementRecord | Text)[] {
  const isFixed = (part: ElementRecord | Text): part is ElementRecord =>
    !(part instanceof Text) && part.reading?.position === 'fixed' && part.shown;
  if (!parts.some(isFixed)) return parts;
  const records = parts.filter((it): it is ElementRecord => !(it instanceof Text));
  const isCopyOf = (copy: ElementRecord, bar: ElementRecord | undefined): boolean => {
    if (!bar || !isFixed(bar) || copy.reading?.position !== 'flow' || copy.size !== bar.size) return false;
    const [a, b] = [boxOf(copy.element), boxOf(bar.element)];
    const [words, others] = [copy, bar].map(({ element }) => element.textContent?.trim());
    return (
      Boolean(words) &&
      words === others &&
      Math.hypot(a.left - b.left, a.top + scrollY - b.top, a.height - b.height) < 1
    );
  };
  const copies = records.filter((it, at) => isCopyOf(it, records[at - 1]) || isCopyOf(it, records[at + 1]));
  return parts.filter((it) => it instanceof Text || !copies.includes(it));
}
