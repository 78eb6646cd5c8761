import type { Size } from '../model/geometry.js';
import type { ImageHandle } from '../model/image.js';
import { CHANNELS, type Pixels } from './pixels.js';
import { fromScreenshotPng } from './screenshot-png.js';

/** An 8K screen fits. A small file that claims to be larger is refused before it can fill memory. */
export const MAX_PIXELS = 36_000_000;

/** sharp takes a while to load, and many commands never need it. */
async function loadSharp() {
  return (await import('sharp')).default;
}

export async function fromBytes(bytes: Buffer): Promise<Pixels> {
  const screenshot = fromScreenshotPng(bytes);
  if (screenshot) return screenshot;
  const sharp = await loadSharp();
  const { data, info } = await sharp(bytes, { limitInputPixels: MAX_PIXELS })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

async function opened({ data, width, height }: Pixels) {
  const sharp = await loadSharp();
  return sharp(data, { raw: { width, height, channels: CHANNELS } });
}

export async function resized(image: Pixels, { width, height }: Size): Promise<Pixels> {
  if (width === image.width && height === image.height) return image;
  const data = await (await opened(image)).resize(width, height, { fit: 'fill' }).raw().toBuffer();
  return { width, height, data };
}

export async function toPng(image: Pixels): Promise<Buffer> {
  return (await opened(image)).removeAlpha().png({ compressionLevel: 3 }).toBuffer();
}

export async function toHandle(image: Pixels): Promise<ImageHandle> {
  return { base64: (await toPng(image)).toString('base64') };
}
