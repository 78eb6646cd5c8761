import { CHANNELS, type Pixels } from './pixels.js';

const DIMMED = 0.3;
/** The square of the distance from black to white. */
const MAX_SQUARED_DISTANCE = 3 * 255 ** 2;

export interface Highlight {
  /** Red where the images differ, and elsewhere a dim grey copy. */
  image: Pixels;
  /** One byte a pixel: 1 where they differ. */
  mask: Uint8Array;
  count: number;
}

/** Two images of one size differ where their colours are further apart than `threshold`, from 0 to 1 of the most. */
export function highlightChanges(before: Pixels, after: Pixels, threshold: number): Highlight {
  const mask = new Uint8Array(after.width * after.height);
  const data = Buffer.alloc(after.data.length, 255);
  const limit = threshold ** 2 * MAX_SQUARED_DISTANCE;
  let count = 0;
  for (let pixel = 0, at = 0; pixel < mask.length; pixel++, at += CHANNELS) {
    let [distance, light] = [0, 0];
    for (let channel = at; channel < at + 3; channel++) {
      const value = after.data[channel] as number;
      distance += (value - (before.data[channel] as number)) ** 2;
      light += value;
    }
    const grey = distance > limit ? 0 : (light / 3) * DIMMED;
    data[at + 1] = grey;
    data[at + 2] = grey;
    if (distance > limit) {
      mask[pixel] = 1;
      count++;
    } else data[at] = grey;
  }
  return { image: { width: after.width, height: after.height, data }, mask, count };
}
