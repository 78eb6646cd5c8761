import { ssim } from 'ssim.js';
import type { Box, Size } from '../model/geometry.js';
import { CHANNELS, type Pixels } from './pixels.js';

/** ssim.js is slow on large images, and scores anything smaller than its window as 1. */
const SSIM_SIZE = { width: 48, height: 48 };
const HASH_SIDE = 32;
const HASH_FREQUENCIES = 8;
/** Each pixel of a thumbnail is the mean of this many samples across, and as many down. */
const SAMPLES = 3;

/** The brightness of a part of an image, stretched or shrunk to `size`. */
function greyThumbnail(image: Pixels, box: Box, size: Size): Float64Array {
  const grey = new Float64Array(size.width * size.height);
  const across = size.width * SAMPLES;
  const down = size.height * SAMPLES;
  for (let row = 0; row < down; row++) {
    const y = Math.min(image.height - 1, Math.floor(box.y + ((row + 0.5) * box.height) / down));
    for (let column = 0; column < across; column++) {
      const x = Math.min(image.width - 1, Math.floor(box.x + ((column + 0.5) * box.width) / across));
      const at = Math.floor(row / SAMPLES) * size.width + Math.floor(column / SAMPLES);
      grey[at] = (grey[at] as number) + brightness(image, x, y) / SAMPLES ** 2;
    }
  }
  return grey;
}

export function brightness({ data, width }: Pixels, x: number, y: number): number {
  const at = (y * width + x) * CHANNELS;
  return (77 * (data[at] as number) + 150 * (data[at + 1] as number) + 29 * (data[at + 2] as number)) >> 8;
}

/** The structural similarity of the same part of two images: 1 when alike. It is blind to hue. */
export function structuralSimilarity(before: Pixels, after: Pixels, box: Box): number {
  const prepared = (image: Pixels) => {
    const data = new Uint8ClampedArray(SSIM_SIZE.width * SSIM_SIZE.height * CHANNELS);
    const grey = greyThumbnail(image, box, SSIM_SIZE);
    for (let at = 0; at < data.length; at++) data[at] = grey[Math.floor(at / CHANNELS)] as number;
    return { ...SSIM_SIZE, data };
  };
  return ssim(prepared(before), prepared(after), { downsample: false }).mssim;
}

const COSINES = Array.from({ length: HASH_FREQUENCIES }, (_, frequency) =>
  Float64Array.from({ length: HASH_SIDE }, (_, at) => Math.cos(((2 * at + 1) * frequency * Math.PI) / (2 * HASH_SIDE))),
);

function dot(wave: Float64Array, values: Float64Array, offset = 0): number {
  let sum = 0;
  for (let at = 0; at < wave.length; at++) sum += (wave[at] as number) * (values[offset + at] as number);
  return sum;
}

/** pHash: a bit for each of the 64 lowest frequencies, set when it is above their median. */
export function perceptualHash(image: Pixels, box: Box): string {
  const grey = greyThumbnail(image, box, { width: HASH_SIDE, height: HASH_SIDE });
  const weights = COSINES.flatMap((across) => {
    const rows = new Float64Array(HASH_SIDE).map((_, row) => dot(across, grey, row * HASH_SIDE));
    // Rounded, since on a flat image most weights are nothing but floating-point error.
    return COSINES.map((down) => Math.round(dot(down, rows)));
  });
  const median = weights.toSorted((a, b) => a - b)[weights.length / 2] as number;
  const bits = weights.reduce((hash, weight) => (hash << 1n) | BigInt(weight > median), 0n);
  return bits.toString(16).padStart(16, '0');
}

/** How many of two hashes' 64 bits differ. */
export function hashDistance(a: string, b: string): number {
  return (BigInt(`0x${a}`) ^ BigInt(`0x${b}`)).toString(2).replaceAll('0', '').length;
}
