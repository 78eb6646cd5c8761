import { InputError } from '../errors.js';

/** The longest line, and the largest JSON file, in characters. V8 cannot hold a string of twice this. */
export const MAX_TEXT_LENGTH = 256 * 2 ** 20;

/** Without a byte-order mark, UTF-16 shows by the zero half of the first character, which in our files is ASCII. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

/** UTF-8 or UTF-16, with or without a byte-order mark. Anything else is refused rather than guessed at. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const readable = new TextDecoder(encoding).decode(bytes).split('\ufffd', 1)[0] ?? '';
    throw notUnicode(`${file}:${readable.split('\n').length}`);
  }
}

function notUnicode(place: string): InputError {
  return new InputError(`${place}: the text is neither UTF-8 nor UTF-16: save the file as UTF-8`);
}

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** False for a last line with no line break after it. */
  ended: boolean;
}

/** The lines of a stream that are not blank, read only as they are asked for. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array | string>, file: string): AsyncGenerator<Line> {
  let number = 1;
  let text = '';
  let afterReturn = false;
  for await (const chunk of decoded(chunks, file)) {
    // A CRLF may be split between two chunks.
    const [first, ...others] = (afterReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/);
    afterReturn = chunk.endsWith('\r');
    text += first;
    if (text.length > MAX_TEXT_LENGTH) throw new InputError(`${file}:${number}: the line is longer than 256 MiB`);
    for (const next of others) {
      if (text.trim()) yield { text, number, ended: true };
      number++;
      text = next;
    }
  }
  if (text.trim()) yield { text, number, ended: false };
}

async function* decoded(chunks: AsyncIterable<Uint8Array | string>, file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let bytes: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, typeof chunk === 'string' ? Buffer.from(chunk) : chunk]);
    if (!decoder && bytes.length < 2) continue;
    decoder ??= new TextDecoder(encodingOf(bytes), { fatal: true });
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: true });
    } catch {
      throw notUnicode(file);
    }
    bytes = new Uint8Array();
    if (text) yield text;
  }
  if (bytes.length > 0) yield decodeText(bytes, file);
}
