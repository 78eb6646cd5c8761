import fs from 'node:fs/promises';
import type { ImageHandle } from '../model/image.js';

/** An image's PNG or JPEG, whether the step is live or saved. */
export async function bytesOf(image: ImageHandle): Promise<Buffer> {
  return 'path' in image ? fs.readFile(image.path) : Buffer.from(image.base64, 'base64');
}
