import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../model/errors.js';
import type { ImageHandle } from '../model/image.js';
import { fromBytes } from './codec.js';
import type { Pixels } from './pixels.js';

/** A step compares two images, and the next step shares one of them. */
const MAX_CACHED_IMAGES = 4;

interface Decoding {
  handles: WeakSet<ImageHandle>;
  bytes?: Buffer;
  pending: Promise<Pixels>;
  pixels?: Pixels;
}

/** The most recently used comes last. */
let recent: Decoding[] = [];

function recall(handle: ImageHandle): Decoding | undefined {
  const decoding = recent.find(({ handles }) => handles.has(handle));
  if (decoding) keep(decoding);
  return decoding;
}

function keep(decoding: Decoding): void {
  recent = [...recent.filter((other) => other !== decoding), decoding].slice(-MAX_CACHED_IMAGES);
}

async function start(handle: ImageHandle): Promise<Decoding> {
  const bytes = 'path' in handle ? await readFile(handle.path) : Buffer.from(handle.base64, 'base64');
  // A step's `before` is usually the last step's `after` under another name.
  const twin = recent.find((other) => other.bytes?.equals(bytes));
  const decoding = twin ?? { handles: new WeakSet(), bytes, pending: fromBytes(bytes) };
  decoding.handles.add(handle);
  keep(decoding);
  return decoding;
}

/** Saves decoding an image whose pixels are at hand. */
export function noteDecoded(handle: ImageHandle, pixels: Pixels): void {
  keep({ handles: new WeakSet([handle]), pending: Promise.resolve(pixels), pixels });
}

/** The pixels of a PNG or JPEG of at most 36 megapixels. They are shared among callers, so never write to them. */
export async function decode(handle: ImageHandle): Promise<Pixels> {
  try {
    const decoding = recall(handle) ?? (await start(handle));
    decoding.pixels = await decoding.pending;
    return decoding.pixels;
  } catch (cause) {
    const source = 'path' in handle ? handle.path : 'a base64 image';
    throw new InputError(`cannot read ${source}: ${messageOf(cause).split('\n')[0]}`, { cause });
  }
}

/** The same, for callers that can stay synchronous while the image is still in memory. */
export function alreadyDecoded(handle: ImageHandle): Pixels | undefined {
  return recall(handle)?.pixels;
}
