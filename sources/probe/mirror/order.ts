import { boxOf } from '../read/reach.js';
import { Shade } from './shade.js';

/**
 * An element's parts in the order in which a person reads them. Grids and virtual lists place each row by position,
 * and leave the DOM in whatever order it happened to be.
 */
export function readingOrder(parts: (Shade | Text)[]): (Shade | Text)[] {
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
