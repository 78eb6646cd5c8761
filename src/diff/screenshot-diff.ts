import { toPng } from '../../imaging/codec.js';
import { decode } from '../../imaging/decode.js';
import { highlightChanges } from '../../imaging/highlight.js';
import { area, type Box, type Size } from '../../model/geometry.js';
import type { ImageHandle } from '../../model/image.js';
import type { Screenshot, ScreenshotOptions } from '../screenshot/screenshot.js';

export interface PixelDiffOptions extends ScreenshotOptions {
  threshold: number;
  /** Where the diff image goes. */
  output?: string;
}

export interface ScreenshotDiff {
  changed: boolean;
  different_pixels: number;
  total_pixels: number;
  mismatch_pct: number;
  dimension_mismatch?: { baseline: Size; current: Size };
  /** Those with the most changed pixels first. */
  elements: { label: string; pixels: number }[];
}

const MAX_NAMED_ELEMENTS = 10;

/** Images of unequal size count as wholly different, and get no diff image. */
export async function diffScreenshot(
  baseline: ImageHandle,
  shot: Screenshot,
  threshold: number,
): Promise<ScreenshotDiff & { png?: Buffer }> {
  const [before, after] = await Promise.all([decode(baseline), decode({ base64: shot.png.toString('base64') })]);
  const total = area(after);
  const counts = (count: number): Omit<ScreenshotDiff, 'elements'> => ({
    changed: count > 0,
    different_pixels: count,
    total_pixels: total,
    mismatch_pct: (100 * count) / total,
  });
  if (before.width !== after.width || before.height !== after.height)
    return { ...counts(total), dimension_mismatch: { baseline: sizeOf(before), current: sizeOf(after) }, elements: [] };
  const { image, mask, count } = highlightChanges(before, after, threshold);
  return { ...counts(count), elements: changedElements(shot, mask, count), png: await toPng(image) };
}

function sizeOf({ width, height }: Size): Size {
  return { width, height };
}

/** Each changed pixel is put down to the smallest element that covers it. This uses up `mask`. */
function changedElements({ elements, width }: Screenshot, mask: Uint8Array, count: number): ScreenshotDiff['elements'] {
  const pixelsOf = new Map<string, number>();
  let left = count;
  // Of two with the same box the later one is the inner one.
  for (const { label, box } of elements.toReversed().sort((a, b) => area(a.box) - area(b.box))) {
    if (left === 0) break;
    const taken = takePixels(mask, width, box);
    if (taken > 0) pixelsOf.set(label, (pixelsOf.get(label) ?? 0) + taken);
    left -= taken;
  }
  return Array.from(pixelsOf, ([label, pixels]) => ({ label, pixels })).sort((a, b) => b.pixels - a.pixels);
}

function takePixels(mask: Uint8Array, width: number, box: Box): number {
  let taken = 0;
  for (let y = box.y; y < box.y + box.height; y++) {
    const start = y * width + box.x;
    for (let at = start; at < start + box.width; at++) taken += mask[at] as number;
    mask.fill(0, start, start + box.width);
  }
  return taken;
}

export function pixelDiffLines(diff: ScreenshotDiff & { diff_image?: string }): string[] {
  const { different_pixels, total_pixels, mismatch_pct, dimension_mismatch, elements, diff_image } = diff;
  if (dimension_mismatch) {
    const [was, now] = Object.values(dimension_mismatch).map(({ width, height }) => `${width}x${height}`);
    return [`dimension mismatch: the baseline is ${was}, and the page is ${now}`];
  }
  const share = diff.changed && mismatch_pct < 0.005 ? '<0.01' : mismatch_pct.toFixed(2);
  return [
    `${share}% of pixels differ: ${different_pixels} different / ${total_pixels} total pixels`,
    ...elements.slice(0, MAX_NAMED_ELEMENTS).map(({ label, pixels }) => `~ ${label} (${pixels} px)`),
    ...(elements.length > MAX_NAMED_ELEMENTS ? [`~ and ${elements.length - MAX_NAMED_ELEMENTS} more`] : []),
    ...(diff_image === undefined ? [] : [`diff image: ${diff_image}`]),
  ];
}
