import type { Look } from '../read/look.js';
import { boxOf } from '../read/reach.js';
import { Shade } from './shade.js';

/**
 * An element's parts in the order in which a person reads them. Grids and virtual lists place each row by position,
 * and leave the DOM in whatever order it happened to be.
 */
export function readingOrder(parts: (Shade | Text)[], { arrangement }: Look): (Shade | Text)[] {
  return byPosition(arrangement ? byOrder(parts, arrangement === 'reversed') : parts);
}

/** A flex or grid container can be sorted by style alone. */
function byOrder(parts: (Shade | Text)[], isReversed: boolean): (Shade | Text)[] {
  const orderOf = (part: Shade | Text): number => (part instanceof Shade ? (part.reading?.look.order ?? 0) : 0);
  const sorted = parts.some(orderOf) ? [...parts].sort((a, b) => orderOf(a) - orderOf(b)) : parts;
  return isReversed ? [...sorted].reverse() : sorted;
}

function byPosition(parts: (Shade | Text)[]): (Shade | Text)[] {
  const isPlacedOrBlank = (part: Shade | Text): boolean =>
    part instanceof Shade ? !part.reading || part.reading.position === 'absolute' : !/\S/.test(part.data);
  if (parts.length < 2 || !parts.every(isPlacedOrBlank)) return parts;
  const placed = parts.flatMap((shade) =>
    shade instanceof Shade && shade.pieces.length > 0 ? [{ shade, box: boxOf(shade.element) }] : [],
  );
  const first = placed[0]?.box;
  if (!first) return parts;
  const inLine = (edge: 'left' | 'top'): boolean => placed.every(({ box }) => Math.abs(box[edge] - first[edge]) < 1);
  const along = inLine('left') ? 'top' : inLine('top') && document.dir !== 'rtl' ? 'left' : undefined;
  return along ? placed.sort((a, b) => a.box[along] - b.box[along]).map(({ shade }) => shade) : parts;
}
