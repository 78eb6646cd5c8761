import { crc32, deflate, deflateSync, inflateSync, type ZlibOptions } from 'node:zlib';
import { MAX_PIXELS } from './codec.js';
import { noteDecoded } from './decode.js';
import { CHANNELS } from './pixels.js';
import { CHUNK_FRAME, partsOfPng } from './png-parts.js';
import { type Rows, withRowDelta } from './row-delta.js';
import { fromScreenshotRows } from './screenshot-png.js';

const END = Buffer.from('0000000049454e44ae426082', 'hex');
const INFLATING = { maxOutputLength: MAX_PIXELS * CHANNELS };

/** A PNG that later ones may be told by. */
export interface OpenPng extends Rows {
  header: Uint8Array;
}

export function openPng(png: Buffer): OpenPng {
  const { header, height, data } = partsOfPng(png);
  return { header, height, bytes: inflateSync(Buffer.concat(data), INFLATING) };
}

/** `delta` is what `rowDelta` gave, deflated. */
export function withDelta(base: OpenPng, delta: Buffer): OpenPng {
  return { ...base, bytes: withRowDelta(base, inflateSync(delta, INFLATING)) };
}

/** A PNG in base64, or how to get its rows. */
interface Held {
  png: string | (() => OpenPng);
}

/** Compressing a photograph takes a while, so the PNG is made when it is first asked for. */
export function lazyHandle(held: Held): { base64: string } {
  return {
    get base64() {
      if (typeof held.png !== 'string') held.png = closed(held.png());
      return held.png;
    },
  };
}

/** For an image that is about to be compared, and may be kept. Its PNG is made in the background, and its rows let go. */
export function decodedHandle(png: OpenPng): { base64: string } {
  const held: Held = { png: () => png };
  const handle = lazyHandle(held);
  const pixels = fromScreenshotRows(asBuffer(png.header), asBuffer(png.bytes));
  if (pixels) noteDecoded(handle, pixels);
  deflate(png.bytes, deflating(png), (error, data) => {
    if (!error && typeof held.png !== 'string') held.png = framed(png.header, data);
  });
  return handle;
}

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

const deflating = ({ bytes }: Rows): ZlibOptions => ({ level: 1, chunkSize: bytes.length + 64 });

function closed(png: OpenPng): string {
  return framed(png.header, deflateSync(png.bytes, deflating(png)));
}

function framed(header: Uint8Array, data: Buffer): string {
  const chunk = Buffer.alloc(data.length + CHUNK_FRAME);
  chunk.writeUInt32BE(data.length);
  chunk.write('IDAT', 4, 'latin1');
  data.copy(chunk, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([header, chunk, END]).toString('base64');
}
