import { MAX_PIXELS } from '../../imaging/codec.js';
import type { Content } from '../../sinks/history/index.js';

/** Words, or the bytes of an image. */
export type Part = string | Buffer;

/** Claude Desktop refuses a result over 1 MB, and the official client closes the connection at 10 MiB. */
const MAX_RESULT_BYTES = 950_000;
/** Once a conversation has over 20 images, Anthropic's API refuses a larger one, and with it every later request. */
const MAX_SIDE_PX = 2000;
const SHRINK_FACTOR = 0.75;
const CUT_NOTE = '\n… cut here, since no client takes more: observe a part, with selector or find';

const wireBytes = (part: Part): number =>
  typeof part === 'string' ? Buffer.byteLength(JSON.stringify(part)) : 4 * Math.ceil(part.length / 3);

/** The parts as content that a client takes. The small ones go whole, and the large ones share the room that is left. */
export async function fitted(parts: Part[]): Promise<Content[]> {
  const bySize = parts
    .map((part, index) => ({ part, index, bytes: wireBytes(part) }))
    .sort((a, b) => a.bytes - b.bytes);
  const content: Content[][] = [];
  let room = MAX_RESULT_BYTES;
  for (const [done, { part, index }] of bySize.entries()) {
    const share = room / (parts.length - done);
    content[index] = typeof part === 'string' ? [{ text: fittedText(part, share) }] : await fittedImage(part, share);
    room -= Buffer.byteLength(JSON.stringify(content[index]));
  }
  return content.flat();
}

function fittedText(words: string, maxBytes: number): string {
  if (wireBytes(words) <= maxBytes) return words;
  const lines = words.split('\n');
  let room = maxBytes - wireBytes(CUT_NOTE);
  const firstLeftOut = lines.findIndex((line) => {
    room -= wireBytes(line);
    return room < 0;
  });
  return lines.slice(0, firstLeftOut).join('\n') + CUT_NOTE;
}

/** Gives up losslessness before size, since a model reads positions off the picture. */
async function fittedImage(original: Buffer, maxBytes: number): Promise<Content[]> {
  const { default: sharp } = await import('sharp');
  const source = sharp(original, { limitInputPixels: MAX_PIXELS });
  const { width, height, format } = await source.metadata();
  const longest = Math.max(width, height);
  const within = (side: number) => source.clone().resize(side, side, { fit: 'inside' });

  let side = Math.min(longest, MAX_SIDE_PX);
  let mediaType: 'image/png' | 'image/jpeg' = 'image/png';
  let image = side === longest && format === 'png' ? original : await within(side).png().toBuffer();
  while (wireBytes(image) > maxBytes && side > 1) {
    if (mediaType === 'image/jpeg') side = Math.floor(side * SHRINK_FACTOR);
    mediaType = 'image/jpeg';
    image = await within(side).jpeg().toBuffer();
  }
  const note = side < longest ? [{ text: `that image is shrunk from ${width}x${height}` }] : [];
  return [{ mediaType, base64: image.toString('base64') }, ...note];
}
