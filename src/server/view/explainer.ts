import pLimit from 'p-limit';
import { type ExplanationSection, explainStep } from '../../../model/explain.js';
import type { Transition } from '../../../model/transition.js';
import { fromRun } from '../../../sources/run/from-run.js';
import { notFound } from '../errors.js';
import type { ServedRun } from '../runs/served-run.js';

/** A waiting replay has a file open, which on Windows keeps its run from being replaced. */
const IDLE_MS = 30_000;

interface Replay {
  /** Of the run's steps. No two runs have the same. */
  version: string;
  /** Absent once it has ended or failed. */
  steps?: AsyncIterator<Transition>;
  explained: Map<number, ExplanationSection[]>;
}

/** What `bd-flow explain` says of a step. That takes a replay up to it, so the last replay is kept and carried on. */
export class Explainer {
  readonly #turn = pLimit(1);
  #replay: Replay | undefined;
  readonly #idle = setTimeout(() => this.#turn(() => end(this.#replay)), IDLE_MS).unref();

  explain(run: ServedRun, step: number, signal: AbortSignal): Promise<ExplanationSection[]> {
    return this.#turn(async () => {
      await run.refresh();
      if (!run.steps.entryOf(step)) throw notFound(`the run has no step ${step}`);
      const { version } = run.steps;
      if (this.#replay?.version !== version) {
        await end(this.#replay);
        this.#replay = { version, explained: new Map() };
      }
      // A replay that was under way may have come to the end of a run that has grown since.
      const sections =
        (await advance(this.#replay, run.folder, step, signal)) ??
        (await advance(this.#replay, run.folder, step, signal));
      if (!sections) throw notFound(`the run has no step ${step}`);
      return sections;
    }).finally(() => this.#idle.refresh());
  }
}

async function advance(
  replay: Replay,
  folder: string,
  step: number,
  signal: AbortSignal,
): Promise<ExplanationSection[] | undefined> {
  while (!replay.explained.has(step)) {
    signal.throwIfAborted();
    const steps = replay.steps ?? (await start(folder));
    replay.steps = undefined;
    const { done, value } = await steps.next();
    if (done) break;
    replay.steps = steps;
    replay.explained.set(value.step, explainStep(value));
  }
  return replay.explained.get(step);
}

async function end(replay: Replay | undefined): Promise<void> {
  await replay?.steps?.return?.();
  if (replay) replay.steps = undefined;
}

async function start(folder: string): Promise<AsyncIterator<Transition>> {
  const { explainingChain } = await import('../../explaining-chain.js');
  return fromRun(folder, { onWarning: () => {} })
    .through<Transition>(explainingChain())
    [Symbol.asyncIterator]();
}
