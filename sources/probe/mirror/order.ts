import type { Look } from '../read/look.js';
import { boxOf } from '../read/reach.js';
import { ElementRecord } from './element-record.js';

/**
 * An element's parts in the order in which a person reads them. Grids and virtual lists place each row by position,
 * and leave the DOM in whatever order it happened to be.
 */
export function readingOrder(parts: (ElementRecord | Text)[], { arrangement }: Look): (ElementRecord | Text)[] {
  return byPosition(arrangement ? byOrder(parts, arrangement === 'reversed') : parts);
}

/** A flex or grid container can be sorted by style alone. */
function byOrder(parts: (ElementRecord | Text)[], isReversed: boolean): (ElementRecord | Text)[] {
  const orderOf = (part: ElementRecord | Text): number =>
    part instanceof ElementRecord ? (part.reading?.look.order ?? 0) : 0;
  const sorted = parts.some(orderOf) ? [...parts].sort((a, b) => orderOf(a) - orderOf(b)) : parts;
  return isReversed ? [...sorted].reverse() : sorted;
}

function byPosition(parts: (ElementRecord | Text)[]): (ElementRecord | Text)[] {
  const isPlacedOrBlank = (part: ElementRecord | Text): boolean =>
    part instanceof ElementRecord ? !part.reading || part.reading.position === 'absolute' : !/\S/.test(part.data);
  if (parts.length < 2 || !parts.every(isPlacedOrBlank)) return parts;
  const placed = parts.flatMap((record) =>
    record instanceof ElementRecord && record.pieces.length > 0 ? [{ record, box: boxOf(record.element) }] : [],
  );
  const first = placed[0]?.box;
  if (!first) return parts;
  const inLine = (edge: 'left' | 'top'): boolean => placed.every(({ box }) => Math.abs(box[edge] - first[edge]) < 1);
  const along = inLine('left') ? 'top' : inLine('top') && document.dir !== 'rtl' ? 'left' : undefined;
  return along ? placed.sort((a, b) => a.box[along] - b.box[along]).map(({ record }) => record) : parts;
}
