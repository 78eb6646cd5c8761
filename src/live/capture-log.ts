import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { CaptureEvent } from '../../model/capture.js';
import { InputError, messageOf } from '../../model/errors.js';

const HOLDS = 'all that the pages showed and all that was typed, UNMASKED: passwords and screenshots included';

/** The first line of a capture file. */
export const CAPTURE_HEADER = { browserdelta_capture: 1, holds: HOLDS };

/** With BD_CAPTURE set to a folder, writes each capture event to a new file in it, for replay without a browser. */
export function captureLog(): ((event: CaptureEvent) => void) | undefined {
  const folder = process.env.BD_CAPTURE;
  if (!folder) return undefined;
  const file = path.resolve(folder, `capture-${Date.now()}-${randomUUID().slice(0, 8)}.jsonl`);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, `${JSON.stringify(CAPTURE_HEADER)}\n`, { mode: 0o600 });
  } catch (cause) {
    throw new InputError(`BD_CAPTURE: cannot write ${file}: ${messageOf(cause)}`, { cause });
  }
  process.emitWarning(`BD_CAPTURE is set: ${file} will hold ${HOLDS}`, 'BrowserDeltaWarning');
  // At once, so that the events before a crash are there.
  return (event) => appendFileSync(file, `${JSON.stringify(event)}\n`);
}
