import { type Box, intersection, type Size } from '../model/geometry.js';

/** A decoded image: four bytes a pixel (red, green, blue, alpha), row by row. */
export interface Pixels extends Size {
  data: Buffer;
}

export const CHANNELS = 4;

export function boundsOf({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

/** The smallest box of whole pixels that holds `box` once it is multiplied by `scale`. */
export function scaledOut(box: Box, scale: number): Box {
  const x = Math.floor(box.x * scale);
  const y = Math.floor(box.y * scale);
  return {
    x,
    y,
    width: Math.ceil((box.x + box.width) * scale) - x,
    height: Math.ceil((box.y + box.height) * scale) - y,
  };
}

/** The pixels of `image` that show a box of the viewport, if any do. */
export function inImage(box: Box, image: Size, viewport: Size): Box | undefined {
  return intersection(scaledOut(box, image.width / viewport.width), boundsOf(image));
}

/** A copy of a part of an image. The box must be of whole pixels and inside it. */
export function cut(image: Pixels, box: Box): Pixels {
  const rowBytes = box.width * CHANNELS;
  const data = Buffer.alloc(rowBytes * box.height);
  for (let row = 0; row < box.height; row++) {
    const start = ((box.y + row) * image.width + box.x) * CHANNELS;
    image.data.copy(data, row * rowBytes, start, start + rowBytes);
  }
  return { width: box.width, height: box.height, data };
}
