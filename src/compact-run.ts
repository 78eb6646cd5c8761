import { InputError } from '../model/errors.js';
import type { Observation } from '../model/observation.js';
import { replaceObservations } from '../sinks/run-folder/replace-observations.js';
import type { ReadOptions } from '../sources/files.js';
import { fromRun } from '../sources/run/from-run.js';
import { openRun } from '../sources/run/run-files.js';
import type { ChainOperator } from './session-options.js';

export interface CompactOptions extends ReadOptions {
  through: readonly ChainOperator[];
  onObservation?: (observation: Observation) => Promise<unknown>;
  /** Aborting it leaves the run as it was. */
  signal?: AbortSignal;
}

export interface CompactTotals {
  steps: number;
  compact_tokens: number;
  baseline_tokens: number;
  reduction_pct: number;
  /** Where the live observations went, if this changed them. */
  live_folder?: string;
}

/** Replays a run through a chain, and stores the observations in it. */
export async function compactRun(folder: string, options: CompactOptions): Promise<CompactTotals> {
  // Nothing is written into a folder until it is known to be a run.
  await openRun(folder);
  const totals = { steps: 0, compact_tokens: 0, baseline_tokens: 0 };

  async function* observations(): AsyncGenerator<Observation> {
    for await (const observation of fromRun(folder, options).through<Observation>(options.through)) {
      options.signal?.throwIfAborted();
      if (observation?.llm_observation === undefined) throw new InputError('the chain must include compact');
      totals.steps++;
      totals.compact_tokens += observation.tokens_estimate;
      totals.baseline_tokens += observation.baseline_tokens_estimate;
      await options.onObservation?.(observation);
      yield observation;
    }
  }

  const { liveFolder } = await replaceObservations(folder, observations());
  const saved = totals.baseline_tokens === 0 ? 0 : 1 - totals.compact_tokens / totals.baseline_tokens;
  return { ...totals, reduction_pct: Number((100 * saved).toFixed(2)), live_folder: liveFolder };
}
