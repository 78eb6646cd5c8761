import type { Pixels } from '../../imaging/pixels.js';
import type { Box, Size } from '../../model/geometry.js';

export type Colour = [red: number, green: number, blue: number];

export const BLACK: Colour = [0, 0, 0];
export const RED: Colour = [255, 0, 0];
/** As bright as `RED`. */
export const GREEN: Colour = [0, 130, 0];

export const box = (x: number, y: number, width: number, height: number): Box => ({ x, y, width, height });

/** A white image with filled boxes on it, the last on top. */
export function drawn({ width, height }: Size, ...shapes: [Box, Colour][]): Pixels {
  const data = Buffer.alloc(width * height * 4, 255);
  for (const [shape, colour] of shapes) {
    for (let y = Math.max(0, shape.y); y < Math.min(height, shape.y + shape.height); y++) {
      for (let x = Math.max(0, shape.x); x < Math.min(width, shape.x + shape.width); x++) {
        data.set(colour, (y * width + x) * 4);
      }
    }
  }
  return { width, height, data };
}
