import type { Box, Point } from '../model/geometry.js';
import { CHANNELS, type Pixels } from './pixels.js';

const FLAT_TOLERANCE = 4;
/** A change of this much in a channel is a tint, whatever its hue. */
const MAX_TINT = 64;
/** Colours with less between their strongest and weakest channels are greys. */
const MIN_CHROMA = 16;
const MIN_HUE_COSINE = 0.94;
const MIN_SHADED_SHARE = 0.9;
/** Of all the ink that changed, the share that may be new or lost rather than moved. */
const MAX_INK_GAIN = 0.2;
/** Light and dark text are smoothed a little differently. */
const MAX_RECOLOUR_ERROR = 32;
const MAX_STRAYS = 3;

function colourAt({ data, width }: Pixels, x: number, y: number): Buffer {
  const start = (y * width + x) * CHANNELS;
  return data.subarray(start, start + 3);
}

/** The one colour of a box of whole pixels, as `#rrggbb`, if it has only one. */
export function flatColour({ data, width }: Pixels, box: Box): string | undefined {
  const first = (box.y * width + box.x) * CHANNELS;
  for (let y = box.y; y < box.y + box.height; y++) {
    const start = (y * width + box.x) * CHANNELS;
    for (let at = 0; at < box.width * CHANNELS; at++)
      if (Math.abs((data[start + at] as number) - (data[first + (at % CHANNELS)] as number)) > FLAT_TOLERANCE)
        return undefined;
  }
  return `#${data.toString('hex', first, first + 3)}`;
}

/** What changed in a box of `after` only got lighter or darker: nothing was drawn, erased or given another hue. */
export function isOnlyShaded(before: Pixels, after: Pixels, box: Box, shift: Point): boolean {
  let [changed, shaded] = [0, 0];
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x; x < box.x + box.width; x++) {
      const [old, now] = [colourAt(before, x - shift.x, y - shift.y), colourAt(after, x, y)];
      const distance = Math.max(...[...now].map((level, channel) => Math.abs(level - (old[channel] ?? 0))));
      if (distance <= FLAT_TOLERANCE) continue;
      changed++;
      if (distance <= MAX_TINT || hasSameHue(old, now)) shaded++;
    }
  }
  return shaded >= MIN_SHADED_SHARE * changed;
}

function hasSameHue(...colours: [Buffer, Buffer]): boolean {
  const [a, b] = colours.map(([red = 0, green = 0, blue = 0]) => ({
    x: red - (green + blue) / 2,
    y: (Math.sqrt(3) / 2) * (green - blue),
  })) as [Point, Point];
  const [first, second] = [Math.hypot(a.x, a.y), Math.hypot(b.x, b.y)];
  return Math.min(first, second) >= MIN_CHROMA && a.x * b.x + a.y * b.y >= MIN_HUE_COSINE * first * second;
}

/**
 * The box holds the same strokes in both images, at most half a pixel apart. Such a shift spreads a thin stroke over two
 * pixels, which changes every pixel of it and no small square's sum.
 */
export function hasSameInk(before: Pixels, after: Pixels, box: Box): boolean {
  if (before.width !== after.width || before.height !== after.height) return false;
  for (let channel = 0; channel < 3; channel++) {
    const gain = (at: number) => (after.data[at] ?? 0) - (before.data[at] ?? 0);
    let [net, gross] = [0, 0];
    for (let y = box.y; y < box.y + box.height; y++) {
      for (let x = box.x; x < box.x + box.width; x++) {
        const at = (y * after.width + x) * CHANNELS + channel;
        let square = 0;
        for (let row = -1; row <= 1; row++)
          for (let column = -1; column <= 1; column++) square += gain(at + (row * after.width + column) * CHANNELS);
        if (Math.abs(square) > 9 * MAX_TINT) return false;
        net += gain(at);
        gross += Math.abs(gain(at));
      }
    }
    if (Math.abs(net) > MAX_INK_GAIN * gross) return false;
  }
  return true;
}

/** Each colour in the box became one other, so nothing in it was drawn, erased or moved. Its corners may be round. */
export function isOnlyRecoloured(before: Pixels, after: Pixels, box: Box, corner: number): boolean {
  if (before.width !== after.width || before.height !== after.height) return false;
  // An erased stroke maps to the ground, so it shows only the other way round.
  return mapsOnto(before, after, box, corner) && mapsOnto(after, before, box, corner);
}

function mapsOnto(before: Pixels, after: Pixels, box: Box, corner: number): boolean {
  const became = new Map<number, number>();
  let strays = 0;
  for (let y = 0; y < box.height; y++) {
    const margin = Math.min(y, box.height - 1 - y) < corner ? corner : 0;
    for (let x = margin; x < box.width - margin; x++) {
      const at = ((box.y + y) * after.width + box.x + x) * CHANNELS;
      const old = before.data.readUInt32LE(at);
      const first = became.get(old) ?? at;
      became.set(old, first);
      const differs = (channel: number) =>
        Math.abs((after.data[at + channel] as number) - (after.data[first + channel] as number)) > MAX_RECOLOUR_ERROR;
      if ((differs(0) || differs(1) || differs(2)) && ++strays > MAX_STRAYS) return false;
    }
  }
  return true;
}
