import type { Writable } from 'node:stream';
import { type SinkInput, writeLines } from './write-lines.js';

/** JSON on one line that is safe to show: JSON.stringify leaves DEL and the C1 controls, which can drive a terminal. */
export function jsonLine(record: unknown): string {
  return (JSON.stringify(record) ?? 'null').replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Writes each record as a line, which `fromJsonl` reads back. It leaves the stream open. */
export function toJsonl(records: SinkInput<unknown>, stream: Writable = process.stdout): Promise<void> {
  return writeLines(records, stream, jsonLine);
}
