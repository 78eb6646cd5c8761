import { InputError } from '../../model/errors.js';
import { COMPARISON_FILE, REPORT_FILES } from '../../model/eval.js';
import type { JsonDocument } from '../../model/input/json.js';
import { MANIFEST_FILE } from '../../model/run.js';
import { readJson } from '../../sources/files.js';
import { fileInside } from './runs/confined.js';
import type { ServedRun } from './runs/served-run.js';

export interface Page {
  offset: number;
  limit?: number | undefined;
}

/** A run's files as they are stored, with one page of its steps and their observations. */
export async function runRecord(run: ServedRun, { offset, limit }: Page): Promise<object> {
  await run.refresh();
  if (run.damage) throw new InputError(run.damage);
  const steps = run.steps.entries.slice(offset, limit === undefined ? undefined : offset + limit);
  const observations = steps.flatMap(({ step }) => run.observations.entryOf(step) ?? []);
  const stored = async (name: string): Promise<unknown> => {
    const file = await fileInside(run.folder, name);
    return file ? (await readJson(file)).value : null;
  };
  return {
    run_id: run.id,
    manifest: await stored(MANIFEST_FILE),
    total_steps: run.steps.entries.length,
    steps: await valuesOf(run.steps.documentsOf(steps)),
    compact_observations: await valuesOf(run.observations.documentsOf(observations)),
    eval_report: await stored(REPORT_FILES.compact),
    eval_full_state_report: await stored(REPORT_FILES.full_state),
    eval_vision_full_state_report: await stored(REPORT_FILES.vision_full_state),
    eval_comparison: await stored(COMPARISON_FILE),
  };
}

async function valuesOf(rows: AsyncIterable<{ document: JsonDocument }>): Promise<unknown[]> {
  const values: unknown[] = [];
  for await (const { document } of rows) values.push(document.value);
  return values;
}
