import fs from 'node:fs/promises';
import { messageOf } from '../../../model/errors.js';
import { quoted } from '../../../model/text.js';
import { fileInside } from './confined.js';

/** How a whole file of each format starts, and what is among its last bytes. */
const FORMATS = [
  { start: Buffer.from('89504e47', 'hex'), end: Buffer.from('IEND') },
  { start: Buffer.from('ffd8', 'hex'), end: Buffer.from('ffd9', 'hex') },
];
const EDGE_BYTES = 32;

/** Which of a run's images are missing or cut short. It reads only their ends, and each only once. */
export class ImageFaults {
  readonly #faults = new Map<string, string | undefined>();

  constructor(private readonly folder: string) {}

  async among(pointers: readonly string[]): Promise<string[]> {
    for (const pointer of pointers)
      if (!this.#faults.has(pointer)) this.#faults.set(pointer, await this.#faultOf(pointer).catch(messageOf));
    return [...new Set(pointers)].flatMap((pointer) => this.#faults.get(pointer) ?? []);
  }

  forget(): void {
    this.#faults.clear();
  }

  async #faultOf(pointer: string): Promise<string | undefined> {
    const file = await fileInside(this.folder, pointer);
    if (!file) return `the run has no file ${quoted(pointer)}`;
    return (await isCutShort(file)) ? `the image ${quoted(pointer)} is cut short` : undefined;
  }
}

async function isCutShort(file: string): Promise<boolean> {
  const handle = await fs.open(file);
  try {
    const { size } = await handle.stat();
    const bytesAt = async (position: number): Promise<Buffer> =>
      (await handle.read(Buffer.alloc(EDGE_BYTES), 0, EDGE_BYTES, Math.max(0, position))).buffer;
    const [first, last] = await Promise.all([bytesAt(0), bytesAt(size - EDGE_BYTES)]);
    return size === 0 || FORMATS.some(({ start, end }) => first.indexOf(start) === 0 && !last.includes(end));
  } finally {
    await handle.close();
  }
}
