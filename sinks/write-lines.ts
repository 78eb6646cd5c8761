import type { Writable } from 'node:stream';
import type { ObservableInput } from 'rxjs';
import { concatMap, from, lastValueFrom, takeWhile } from 'rxjs';
import { BrowserDeltaError } from '../model/errors.js';

/** An async iterable is read only as fast as the sink writes. An Observable cannot be slowed, so its values queue. */
export type SinkInput<Value> = AsyncIterable<Value> | ObservableInput<Value>;

const READER_GONE = new Set(['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED']);

/** Resolves once the stream has taken the text; with false if nobody reads it any more, as after `| head`. */
export function writeLine(stream: Writable, text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    stream.write(`${text}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (!error) return resolve(true);
      // The stream is about to emit the same error, which would crash the process if nothing listened.
      if (stream.listenerCount('error') === 0) stream.once('error', () => {});
      if (READER_GONE.has(error.code ?? '')) resolve(false);
      else reject(new BrowserDeltaError(`cannot write the output: ${error.message}`, { cause: error }));
    });
  });
}

/** Ends when the input does, or quietly when the stream's reader has gone. */
export async function writeLines<Value>(
  input: SinkInput<Value>,
  stream: Writable,
  format: (value: Value) => string,
): Promise<void> {
  const write = (value: Value): Promise<boolean> => writeLine(stream, format(value));
  if (Symbol.asyncIterator in input) {
    for await (const value of input) if (!(await write(value))) return;
  } else {
    await lastValueFrom(from(input).pipe(concatMap(write), takeWhile(Boolean)), { defaultValue: true });
  }
}
