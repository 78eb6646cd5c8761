// One picture told by another, with no loss. It uses nothing of Node's, since a browser makes the delta.

/** A PNG's data once inflated: `height` rows of equal length, still filtered. */
export interface Rows {
  bytes: Uint8Array;
  height: number;
}

/** Sixteen pixels of one row. */
const BLOCK = 48;
/** In the place of a block's shift: the old picture does not have it. */
const NEW = -0x8000;

/**
 * For each block, how many rows further down the old picture has it, so that a scroll costs only what it brings in.
 * The bytes of the new blocks follow. The pictures must be of one size.
 */
export function rowDelta(old: Uint8Array, { bytes, height }: Rows): Uint8Array<ArrayBuffer> {
  const stride = bytes.length / height;
  const columns = Math.ceil(stride / BLOCK);
  const delta = new Uint8Array(2 * columns * height + bytes.length);
  const shifts = new Int16Array(delta.buffer, 0, columns * height);
  const rowsByHash: Map<number, number>[] = [];
  let end = shifts.byteLength;
  let usual = 0;
  for (let y = 0; y < height; y++) {
    for (let column = 0; column < columns; column++) {
      const [left, block] = [column * BLOCK, y * columns + column];
      const [start, length] = [y * stride + left, Math.min(BLOCK, stride - left)];
      let shift = 0;
      if (!isSame(old, start, bytes, start, length)) {
        const isAt = (rows: number): boolean =>
          Math.abs(rows) < -NEW && isSame(old, start + rows * stride, bytes, start, length);
        // Tried first, since a run of equal shifts compresses to nothing.
        shift = usual;
        if (!isAt(shift)) {
          rowsByHash[column] ??= new Map(
            Array.from({ length: height }, (_, row) => [hashOf(old, row * stride + left, length), row]),
          );
          shift = (rowsByHash[column]?.get(hashOf(bytes, start, length)) ?? y) - y;
          if (isAt(shift)) usual = shift;
          else shift = NEW;
        }
      }
      shifts[block] = shift;
      if (shift !== NEW) continue;
      delta.set(bytes.subarray(start, start + length), end);
      end += length;
    }
  }
  return delta.subarray(0, end);
}

export function withRowDelta({ bytes: old, height }: Rows, delta: Uint8Array): Uint8Array {
  const stride = old.length / height;
  const columns = Math.ceil(stride / BLOCK);
  const shifts = new DataView(delta.buffer, delta.byteOffset, 2 * columns * height);
  const bytes = new Uint8Array(old);
  let next = shifts.byteLength;
  for (let block = 0; block < columns * height; block++) {
    const shift = shifts.getInt16(2 * block, true);
    if (shift === 0) continue;
    const left = (block % columns) * BLOCK;
    const [start, length] = [Math.floor(block / columns) * stride + left, Math.min(BLOCK, stride - left)];
    const [source, from] = shift === NEW ? [delta, next] : [old, start + shift * stride];
    bytes.set(source.subarray(from, from + length), start);
    if (shift === NEW) next += length;
  }
  return bytes;
}

function isSame(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number, length: number): boolean {
  if (aStart < 0 || aStart + length > a.length) return false;
  for (let at = 0; at < length; at++) if (a[aStart + at] !== b[bStart + at]) return false;
  return true;
}

function hashOf(bytes: Uint8Array, start: number, length: number): number {
  let hash = 0;
  for (let at = start; at < start + length; at++) hash = (Math.imul(hash, 31) + (bytes[at] as number)) | 0;
  return hash;
}
