import { partsOfPng } from '../../../imaging/png-parts.js';
import { rowDelta } from '../../../imaging/row-delta.js';
import type { Picture } from './protocol.js';

type Bytes = Uint8Array<ArrayBuffer>;

/** As in the comparison of two screenshots, which the runs are fed to. */
const RASTER_TOLERANCE = 4;
const MERGE_GAP = 16;

/** A PNG that the browser has made, unpacked only as far as it is needed. */
export class Png {
  #bytes: Bytes | undefined;
  #rows: Promise<Bytes> | undefined;

  constructor(readonly base64: string) {}

  get bytes(): Bytes {
    this.#bytes ??= Uint8Array.fromBase64(this.base64);
    return this.#bytes;
  }

  rows(): Promise<Bytes> {
    this.#rows ??= through(new DecompressionStream('deflate'), partsOfPng(this.bytes).data);
    return this.#rows;
  }

  /** The shorter way to tell it. */
  async toldBy(base: Png | undefined): Promise<Picture> {
    const whole = { png: this.base64 };
    const { header, height } = partsOfPng(this.bytes);
    if (!base || partsOfPng(base.bytes).header.join() !== header.join()) return whole;
    const [old, bytes] = await Promise.all([base.rows(), this.rows()]);
    const delta = await deflated(rowDelta(old, { bytes, height }));
    return delta.length < this.base64.length ? { delta } : whole;
  }

  async pixels(): Promise<ImageData> {
    const bitmap = await createImageBitmap(new Blob([this.bytes]), { colorSpaceConversion: 'none' });
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!context) throw new Error('no canvas');
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    return context.getImageData(0, 0, width, height);
  }
}

/** The stretches of each row that differ, with short gaps closed. The images must be of one size. */
export function changedRuns({ data: old }: ImageData, { data: now, width, height }: ImageData): Promise<string> {
  const differs = (at: number): boolean => Math.abs((old[at] as number) - (now[at] as number)) > RASTER_TOLERANCE;
  const runs: number[] = [];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0, end = -MERGE_GAP; x < width; x++, at += 4) {
      if (!differs(at) && !differs(at + 1) && !differs(at + 2)) continue;
      if (x - end >= MERGE_GAP) runs.push(y, x, x);
      end = x + 1;
      runs[runs.length - 1] = end;
    }
  }
  return deflated(new Uint8Array(Uint16Array.from(runs).buffer));
}

async function deflated(bytes: Bytes): Promise<string> {
  return (await through(new CompressionStream('deflate'), [bytes])).toBase64();
}

async function through(stream: CompressionStream | DecompressionStream, parts: Bytes[]): Promise<Bytes> {
  const source = new ReadableStream<Bytes>({
    start(controller) {
      for (const part of parts) controller.enqueue(part);
      controller.close();
    },
  });
  return new Uint8Array(await new Response(source.pipeThrough(stream)).arrayBuffer());
}
