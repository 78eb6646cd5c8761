import { setMaxListeners } from 'node:events';
import type { Executor, Job, Outcome } from './job.js';

interface Batch<Of extends Job> {
  signal: AbortSignal;
  /** Called as each job ends, in any order. */
  onEnded(job: Of, outcome: Outcome): void;
  /** Called in the jobs' own order, one call at a time. */
  onTurn(job: Of, outcome: Outcome): Promise<void>;
}

/** Keeps an executor's lanes busy. If it or a callback throws, the jobs under way are stopped and waited for. */
export async function executeInOrder<Of extends Job>(
  jobs: readonly Of[],
  executor: Executor,
  { signal, onEnded, onTurn }: Batch<Of>,
): Promise<void> {
  const failure = new AbortController();
  const stop = AbortSignal.any([signal, failure.signal]);
  setMaxListeners(0, stop);
  const waiting = jobs.entries();
  const ended = new Map<number, [Of, Outcome]>();
  let turn = 0;
  let reported = Promise.resolve();

  async function reportWhatIsDue(): Promise<void> {
    for (let due = ended.get(turn); due; due = ended.get(turn)) {
      ended.delete(turn++);
      await onTurn(...due);
    }
  }

  async function lane(): Promise<void> {
    for (const [at, job] of waiting) {
      stop.throwIfAborted();
      const outcome = await executor.execute(job, stop);
      stop.throwIfAborted();
      onEnded(job, outcome);
      ended.set(at, [job, outcome]);
      reported = reported.then(reportWhatIsDue);
      // A slow reader holds up the work, so that outcomes do not pile up.
      await reported;
    }
  }

  const lanes = Array.from({ length: Math.min(executor.lanes, jobs.length) }, lane);
  await Promise.all(lanes.map((running) => running.catch((error: unknown) => failure.abort(error))));
  stop.throwIfAborted();
}
