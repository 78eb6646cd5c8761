import type { Size } from '../../model/geometry.js';
import type { ScrollPosition } from '../../model/layout.js';

/** Zoom and fractional sizes leave a scroller this far short of its end. */
const SLACK_PX = 2;

/** `screen 2 of 5`, or nothing when all fits in `frame`. Only the very top is screen 1, and only the end is the last. */
export function positionWords(scroll: ScrollPosition, frame: Size): string {
  const down = along(scroll.y, scroll.height, frame.height);
  const across = along(Math.abs(scroll.x), scroll.width, frame.width);
  return [down && `screen ${down}`, across && `across ${across}`].filter(Boolean).join(', ');
}

function along(offset: number, length: number, frame: number): string {
  const range = length - frame;
  if (range <= SLACK_PX || frame <= 0) return '';
  const screens = Math.ceil(length / frame);
  if (offset <= 0) return `1 of ${screens}`;
  if (offset >= range - SLACK_PX) return `${screens} of ${screens}, the end`;
  const tenths = Math.min(10 + Math.max(1, Math.round((10 * offset) / frame)), 10 * screens - 1);
  return `${tenths / 10} of ${screens}`;
}
