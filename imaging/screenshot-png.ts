import { endianness } from 'node:os';
import { inflateSync } from 'node:zlib';
import { CHANNELS, type Pixels } from './pixels.js';
import { CHUNK_FRAME } from './png-parts.js';

/** The signature, and the length and name of the first chunk. */
const OPENING = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
/** Eight bits a channel, RGB, and not interlaced. */
const PLAIN_RGB = Buffer.from([8, 2, 0, 0, 0]);
const HEADER_END = 33;
const STORED_CHANNELS = 3;
/** The filter that stores each byte as its difference from the byte above. */
const UP = 2;
/** A larger image would hold up the event loop. */
const MAX_PIXELS = 4_000_000;
const OPAQUE = 0xff << 24;

/**
 * Decodes the one kind of PNG that Chromium writes when it optimises for speed, in about half the time that sharp takes.
 * Any other image, or a damaged one, gives no answer.
 */
export function fromScreenshotPng(bytes: Buffer): Pixels | undefined {
  return fromPlain(bytes, (size) => inflated(bytes, size));
}

/** The same, for a PNG whose data is inflated already. `header` is all that came before the data. */
export function fromScreenshotRows(header: Buffer, rows: Buffer): Pixels | undefined {
  return fromPlain(header, (size) => (header.length === HEADER_END && rows.length === size ? rows : undefined));
}

function fromPlain(bytes: Buffer, rowsOf: (size: number) => Buffer | undefined): Pixels | undefined {
  const isPlain = bytes.subarray(0, 16).equals(OPENING) && bytes.subarray(24, 29).equals(PLAIN_RGB);
  if (!isPlain || endianness() !== 'LE') return undefined;
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width * height === 0 || width * height > MAX_PIXELS) return undefined;
  const rows = rowsOf((1 + width * STORED_CHANNELS) * height);
  return rows && unfiltered(rows, width, height);
}

function inflated(bytes: Buffer, size: number): Buffer | undefined {
  const parts: Buffer[] = [];
  try {
    for (let at = HEADER_END; nameOfChunk(bytes, at) !== 'IEND'; at += bytes.readUInt32BE(at) + CHUNK_FRAME) {
      // Any other chunk, such as a colour profile, may change what the numbers mean.
      if (nameOfChunk(bytes, at) !== 'IDAT') return undefined;
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
    }
    const rows = inflateSync(Buffer.concat(parts), { chunkSize: size + 64, maxOutputLength: size });
    return rows.length === size ? rows : undefined;
  } catch {
    return undefined;
  }
}

function nameOfChunk(bytes: Buffer, at: number): string {
  return bytes.toString('latin1', at + 4, at + 8);
}

function unfiltered(rows: Buffer, width: number, height: number): Pixels | undefined {
  const stride = rows.length / height;
  const stored = new DataView(rows.buffer, rows.byteOffset, rows.length);
  const data = Buffer.allocUnsafeSlow(width * height * CHANNELS);
  const words = new Int32Array(data.buffer).fill(OPAQUE, 0, width);
  const noDifference = Buffer.alloc(stride - 1);
  for (let y = 0; y < height; y++) {
    const start = y * stride + 1;
    if (rows[start - 1] !== UP) return undefined;
    if (y > 0) words.copyWithin(y * width, (y - 1) * width, y * width);
    if (noDifference.compare(rows, start, start + stride - 1) !== 0) addRow(stored, start, words, y * width, width);
  }
  return { width, height, data };
}

function addRow(stored: DataView, start: number, words: Int32Array, first: number, width: number): void {
  for (let x = 0; x < width; x++) {
    // Read from one byte early, so that the last pixel stays within the data.
    const difference = stored.getInt32(start + x * STORED_CHANNELS - 1, true) >>> 8;
    if (difference === 0) continue;
    const above = words[first + x] as number;
    // Adds the three channels at once, with no carry from one into the next.
    words[first + x] = ((above & 0x7f7f7f7f) + (difference & 0x7f7f7f)) ^ ((above ^ difference) & 0x80808080);
  }
}
