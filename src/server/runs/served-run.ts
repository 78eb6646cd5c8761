import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../model/errors.js';
import { COMPARISON_FILE, ContextMode, REPORT_FILES } from '../../../model/eval.js';
import { MANIFEST_FILE, OBSERVATIONS_FILE, type RunManifest, StepRow } from '../../../model/run.js';
import { ViewedComparison, ViewedObservation, ViewedReport } from '../../../model/view.js';
import { LIVE_FOLDER } from '../../../sinks/run-folder/live-observations.js';
import { openRun } from '../../../sources/run/run-files.js';
import { fileInside, refuseLinksOut } from './confined.js';
import { RowIndex } from './row-index.js';
import { StoredJson } from './stored-json.js';

/** Polling, because change events do not cross network and container mounts. */
const POLL_MS = 200;

/** What the server knows of one run. `refresh` brings it up to date. */
export class ServedRun {
  manifest: RunManifest | undefined;
  /** The first thing found wrong. Whatever else could be read is still here. */
  damage: string | undefined;
  readonly steps = new RowIndex(StepRow, ({ action, result, after }) => ({
    action: { ...action, target: result.target?.name || action.target },
    ok: result.ok,
    screenshot: after.screenshot ?? undefined,
  }));
  readonly observations = new RowIndex(ViewedObservation, (row) => ({
    cost: { route: row.route, tokens: row.tokens_estimate, baseline_tokens: row.baseline_tokens_estimate },
  }));
  readonly liveObservations = new RowIndex(ViewedObservation, () => ({}));
  readonly reports = ContextMode.options.map((mode) => ({ mode, stored: new StoredJson(ViewedReport) }));
  readonly comparison = new StoredJson(ViewedComparison);
  readonly #reading = inTurn();
  readonly #writing = inTurn();

  constructor(
    readonly id: string,
    readonly folder: string,
  ) {}

  /** It stays the same while the run only grows. */
  get version(): string {
    const parts = [this.steps, this.observations, this.comparison, ...this.reports.map(({ stored }) => stored)];
    return parts.map(({ version }) => version).join('_');
  }

  refresh(): Promise<void> {
    return this.#reading(async () => {
      const inRun = (pointer: string): Promise<string | undefined> => fileInside(this.folder, pointer);
      // Observations come first: a recorder writes them after their steps, so each then has its step.
      const observations = await Promise.allSettled([
        inRun(OBSERVATIONS_FILE).then((file) => this.observations.refresh(file)),
      ]);
      const others = await Promise.allSettled([
        this.#refreshSteps(),
        inRun(`${LIVE_FOLDER}/${OBSERVATIONS_FILE}`).then((file) => this.liveObservations.refresh(file)),
        inRun(COMPARISON_FILE).then((file) => this.comparison.refresh(file)),
        ...this.reports.map(async ({ mode, stored }) => stored.refresh(await inRun(REPORT_FILES[mode]))),
      ]);
      const failure = [...others, ...observations].find((result) => result.status === 'rejected');
      this.damage = failure && messageOf(failure.reason);
    });
  }

  /** Yields at once, and then whenever the run has changed, until it is aborted. */
  async *changes(signal: AbortSignal): AsyncGenerator<void> {
    let known: string | undefined;
    while (!signal.aborted) {
      await this.refresh();
      const now = [this.version, this.steps.entries.length, this.observations.entries.length, this.damage].join();
      if (now !== known) yield;
      known = now;
      await sleep(POLL_MS);
    }
  }

  /** Runs work that writes to the run, after any that is under way. */
  rewrite<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    return this.#writing(async () => {
      await refuseLinksOut(this.folder);
      return work(this.folder);
    });
  }

  async #refreshSteps(): Promise<void> {
    const run = await fileInside(this.folder, MANIFEST_FILE)
      .then(() => openRun(this.folder))
      .catch(async (error: unknown) => {
        this.manifest = undefined;
        await this.steps.refresh(undefined);
        throw error;
      });
    this.manifest = run.manifest;
    await this.steps.refresh(run.stepsFile);
  }
}

/** Makes a function that starts each piece of work when the one before has ended. */
function inTurn(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
