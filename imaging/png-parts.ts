// It uses nothing of Node's, since it also runs in a browser.

const SIGNATURE = 8;
/** A chunk's length, name and checksum. */
export const CHUNK_FRAME = 12;
const IDAT = 0x49444154;

export interface PngParts<Bytes> {
  /** All that comes before the picture's data. */
  header: Bytes;
  height: number;
  /** One zlib stream, in pieces. */
  data: Bytes[];
}

export function partsOfPng<Bytes extends Uint8Array>(png: Bytes): PngParts<Bytes> {
  const view = new DataView(png.buffer, png.byteOffset, png.length);
  const data: Bytes[] = [];
  let headerEnd: number | undefined;
  for (let at = SIGNATURE; at < png.length; at += view.getUint32(at) + CHUNK_FRAME) {
    if (view.getUint32(at + 4) !== IDAT) continue;
    headerEnd ??= at;
    data.push(png.subarray(at + 8, at + 8 + view.getUint32(at)) as Bytes);
  }
  return { header: png.subarray(0, headerEnd) as Bytes, height: view.getUint32(20), data };
}
