import type { Box, Size } from '../model/geometry.js';
import type { ImageHandle } from '../model/image.js';
import { changedBoxes } from './compare.js';
import { decode } from './decode.js';

/** Where two images differ, in CSS pixels. */
export async function changedPlaces(before: ImageHandle, after: ImageHandle, viewport: Size): Promise<Box[]> {
  const [old, now] = await Promise.all([decode(before), decode(after)]);
  return inViewport(changedBoxes(old, now), now.width, viewport);
}

/** Boxes of an image that is `imageWidth` wide, in CSS pixels. */
export function inViewport(boxes: readonly Box[], imageWidth: number, viewport: Size): Box[] {
  const scale = viewport.width / imageWidth;
  return boxes.map(({ x, y, width, height }) => ({
    x: x * scale,
    y: y * scale,
    width: width * scale,
    height: height * scale,
  }));
}
