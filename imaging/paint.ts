import type { Box, Size } from '../model/geometry.js';
import type { ImageHandle } from '../model/image.js';
import { toHandle } from './codec.js';
import { decode } from './decode.js';
import { CHANNELS, inImage } from './pixels.js';

const COVER = Buffer.from([96, 96, 96, 255]);

/** A PNG copy of an image with boxes of the viewport, in CSS pixels, covered in grey. */
export async function paintOver(handle: ImageHandle, boxes: readonly Box[], viewport: Size): Promise<ImageHandle> {
  if (boxes.length === 0) return handle;
  const image = await decode(handle);
  const data = Buffer.from(image.data);
  for (const box of boxes.flatMap((cssBox) => inImage(cssBox, image, viewport) ?? [])) {
    for (let y = box.y; y < box.y + box.height; y++) {
      const start = (y * image.width + box.x) * CHANNELS;
      data.fill(COVER, start, start + box.width * CHANNELS);
    }
  }
  return toHandle({ ...image, data });
}
