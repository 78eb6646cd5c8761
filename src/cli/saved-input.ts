import { statSync } from 'node:fs';
import { fromJsonl, isEvent } from '../../sources/from-jsonl.js';
import { StepSource } from '../../sources/pacing/step-source.js';
import { fromRun } from '../../sources/run/from-run.js';
import { captureFormatOf, replayCapture } from '../live/replay-capture.js';
import { warn } from './report.js';

export interface SavedInput {
  holds: 'steps' | 'events';
  source: StepSource<unknown>;
}

/** A run folder, or a file that BD_CAPTURE wrote. */
export async function openSaved(path: string): Promise<SavedInput> {
  return (await isCapture(path))
    ? { holds: 'events', source: replayCapture(path, { onWarning: warn }) }
    : { holds: 'steps', source: fromRun(path, { onWarning: warn }) };
}

/** Its first line tells what it holds. */
export async function openStdin(): Promise<SavedInput> {
  const records = fromJsonl(process.stdin, { onWarning: warn }).through([])[Symbol.asyncIterator]();
  const first = await records.next();
  const source = new StepSource(async function* () {
    if (first.done) return;
    try {
      yield first.value;
      yield* { [Symbol.asyncIterator]: () => records };
    } finally {
      await records.return?.();
    }
  });
  return { holds: isEvent(first.value) ? 'events' : 'steps', source };
}

async function isCapture(path: string): Promise<boolean> {
  try {
    return statSync(path).isFile() && (await captureFormatOf(path)) !== undefined;
  } catch {
    // `fromRun` says what is wrong with any other path.
    return false;
  }
}
