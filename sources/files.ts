import { createReadStream, readFileSync, statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { InputError, messageOf } from '../model/errors.js';
import { decodeText, MAX_TEXT_LENGTH } from '../model/input/decode.js';
import { type JsonDocument, parseJson } from '../model/input/json.js';

export interface ReadOptions {
  /** Told of damage that was passed over, such as a torn last line. Default `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

/** Reading a smaller file takes less time than handing it to another thread. */
const READ_AT_ONCE_BYTES = 2 ** 20;

const REASONS: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'a folder, where a file is expected',
  EACCES: 'no permission to read it',
};

function unreadable(file: string, cause: unknown): InputError {
  const reason = REASONS[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
  return new InputError(`${file}: ${reason}`, { cause });
}

export async function readBytes(file: string): Promise<Buffer> {
  try {
    const stats = statSync(file);
    if (stats.size > MAX_TEXT_LENGTH) throw new Error('the file is larger than 256 MiB');
    return stats.isFile() && stats.size < READ_AT_ONCE_BYTES ? readFileSync(file) : await fs.readFile(file);
  } catch (cause) {
    throw unreadable(file, cause);
  }
}

/** For a small file, which may be a pipe. */
export function readBytesSync(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    throw unreadable(file, cause);
  }
}

export async function readJson(file: string): Promise<JsonDocument> {
  return parseJson(decodeText(await readBytes(file), file), file);
}

export async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(file);
  } catch (cause) {
    throw unreadable(file, cause);
  }
}
