import sharp from 'sharp';
import { VIEWPORT } from '../rig/chromium.mjs';

const GRAIN = 24;

/** A stand-in that fills the viewport and compresses no better: broad patches of colour under a fine grain. */
export function photograph() {
  const { width, height } = VIEWPORT;
  const data = Buffer.alloc(width * height * 3);
  let seed = 1;
  for (let at = 0; at < data.length; at++) {
    const [x, y, channel] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width), at % 3];
    seed = (seed * 48271) % 2147483647;
    data[at] = 150 + 40 * Math.sin(x / 90 + channel) + 35 * Math.cos(y / 60 + 2 * channel) + (seed % GRAIN);
  }
  return sharp(data, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 92, chromaSubsampling: '4:4:4' })
    .toBuffer();
}
