import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../../model/errors.js';
import { decodeText, encodingOf, MAX_TEXT_LENGTH } from '../../../model/input/decode.js';
import { readBytes } from '../../../sources/files.js';

const LINE_FEED = 0x0a;

/** Where a line is in a file's UTF-8 bytes, without its line break. */
export interface Span {
  start: number;
  end: number;
  line: number;
}

/** Reads UTF-8 bytes from `start` up to `end`, or to the end of the file. */
export type ByteReader = (start: number, end?: number) => AsyncIterable<Buffer>;

export async function utf8Reader(file: string): Promise<ByteReader> {
  const fromDisk: ByteReader = (start, end = Number.POSITIVE_INFINITY) =>
    createReadStream(file, { start, end: end - 1 });
  if (encodingOf(await buffer(fromDisk(0, 2))) === 'utf-8') return fromDisk;
  // Only an editor or a shell writes UTF-16, so such a file is rare and does not grow.
  const bytes = Buffer.from(decodeText(await readBytes(file), file));
  return async function* (start, end) {
    yield bytes.subarray(start, end);
  };
}

/** The lines that follow a span, blank ones too. The last is the one that no line break has ended yet. */
export async function* linesAfter(
  read: ByteReader,
  file: string,
  { end: start, line }: Omit<Span, 'start'> = { end: 0, line: 1 },
): AsyncGenerator<{ span: Span; bytes: Buffer; ended: boolean }> {
  let pieces: Buffer[] = [];
  let end = start;
  for await (let chunk of read(start)) {
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED)) {
      end += at;
      yield { span: { start, end, line }, bytes: Buffer.concat([...pieces, chunk.subarray(0, at)]), ended: true };
      chunk = chunk.subarray(at + 1);
      pieces = [];
      start = ++end;
      line++;
    }
    pieces.push(chunk);
    end += chunk.length;
    if (end - start > MAX_TEXT_LENGTH) throw new InputError(`${file}:${line}: the line is longer than 256 MiB`);
  }
  yield { span: { start, end, line }, bytes: Buffer.concat(pieces), ended: false };
}
