import { InputError } from '../model/errors.js';
import type { Settings } from '../model/settings.js';
import { createRun, type RunLocation } from '../sinks/run-folder/create-run.js';
import type { Recording } from '../sources/import/recording.js';
import { survey, transitionsOf } from '../sources/import/transitions.js';

export interface ImportOptions extends RunLocation {
  /** The recording's file, for messages. */
  file: string;
  settings: Settings;
  /** Replaces the recording's own. */
  goal?: string;
  /** Values to mask besides those that went to secret fields. */
  secrets?: readonly string[];
  signal?: AbortSignal;
}

/** Stores another tool's recording as a run, and gives its folder. A damaged recording writes nothing. */
export async function importRun(recording: Recording, options: ImportOptions): Promise<string> {
  const { file, runId, runsDir, force, settings, goal, signal } = options;
  const { steps, startUrl, secrets } = await survey(recording, options.secrets ?? [], signal);
  if (steps === 0) throw new InputError(`${file}: the recording has no actions`);
  const described = secrets.maskAll({ startUrl, metadata: { ...recording.metadata, ...(goal && { goal }) } });
  const run = await createRun({ runId, runsDir, force, settings, ...described });
  try {
    for await (const transition of transitionsOf(recording, secrets, settings)) {
      signal?.throwIfAborted();
      await run.addTransition(transition);
    }
  } finally {
    await run.close();
  }
  return run.folder;
}
