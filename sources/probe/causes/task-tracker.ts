// Runs in the page's own world, where any built-in may be replaced later: it keeps to plain objects and operators.
import type { Work } from '../../../model/happening.js';
import type { Cause } from '../protocol.js';
import type { Lineage, TimerVerdicts } from './timer-verdicts.js';

/** Where a task came from. */
export interface Origin {
  cause: Cause;
  /** The step that started it; 0 is the loading of the page. */
  step: number;
  lineage: Lineage | undefined;
  /** It is a timer that the step does not wait for. */
  isNeedless?: boolean;
}

export interface Job {
  /** Call as the job's callback starts. */
  resume(): void;
  end(): void;
}

/** Work that keeps starting itself again is waited for this long, and is then taken for polling or an endless loop. */
const MAX_REPEAT_MS = { action: 2000, load: 1200 };
const MAX_SIGNATURES = 500;
/** A shorter timer costs next to nothing, and is how many libraries schedule any work at all. */
const MIN_JUDGED_MS = 20;

const now = performance.now.bind(performance);
const create = Object.create;
const afterTask = new MessageChannel();
const postAfterTask = afterTask.port1.postMessage.bind(afterTask.port1);

/** Follows which task started which, and keeps the list of work that the current step waits for. */
export class TaskTracker {
  #step = 0;
  #running: Origin | undefined;
  #holding: Record<number, { line: string; signature: string }> = create(null);
  #held = 0;
  #lastJob = 0;
  #reportedBusy = false;
  #tasksEnding = 0;
  /** For work that comes from no known task, which stands in for its lineage. */
  #strays: Record<string, { since: number; last: number }> = create(null);
  #strayCount = 0;

  constructor(
    private readonly timers: TimerVerdicts,
    private readonly onBusyChanged: () => void,
  ) {
    afterTask.port2.onmessage = () => {
      if (--this.#tasksEnding > 0) return;
      this.#running = undefined;
      this.#report();
    };
  }

  get loading(): boolean {
    return this.#step === 0;
  }

  /** The running task has changed the DOM. Returns its cause. */
  noteMutation(isNews: boolean): Cause {
    const running = this.#running;
    if (!isNews || (running && !this.#isOwn(running))) this.timers.noteMutation(undefined);
    else this.timers.noteMutation(running ? running.lineage : 'unknown');
    // Or the page would be read again for it.
    return running?.isNeedless ? 'self' : this.cause;
  }

  get cause(): Cause {
    return this.#running?.cause ?? 'unknown';
  }

  get work(): string {
    let lines = '';
    for (const id in this.#holding) lines += `${this.#holding[id]?.line}\n`;
    return lines;
  }

  beginStep(): void {
    this.#step++;
    this.timers.beginStep();
    // Work that ran once in each of several quick steps is not a loop.
    for (const signature in this.#strays) {
      const stray = this.#strays[signature];
      if (stray && stray.last - stray.since < MAX_REPEAT_MS.action) delete this.#strays[signature];
    }
    this.#holding = create(null);
    this.#held = 0;
    this.#reportedBusy = false;
    this.#running = undefined;
  }

  /** A person's or an agent's input is being handled. */
  enterInput(): void {
    this.#enter({ cause: 'action', step: this.#step, lineage: undefined });
  }

  /**
   * Notes work that the running task has started. `wait` is how long until it runs, when that is known, and
   * `mayHold` is false for work that no step waits for.
   */
  start(kind: Work['kind'], detail: string, signature: string, wait: number, mayHold: boolean): Job {
    const origin = this.#originOf(signature, wait);
    const id = ++this.#lastJob;
    const isJudged = kind === 'timer' && wait >= MIN_JUDGED_MS && mayHold;
    const parent = this.#running;
    if (isJudged && origin.cause === 'self' && parent && this.#isOwn(parent)) this.timers.noteLoop(signature);
    if (kind === 'request' && origin.cause !== 'self') this.timers.noteRequest(origin.lineage);
    const isNeedless = isJudged && this.timers.isNeedless(signature);
    if (mayHold && this.#isOwn(origin) && !isNeedless) {
      this.#holding[id] = { line: `${kind}\t${detail}`, signature };
      this.#held++;
      this.#report();
    }
    return {
      resume: () => {
        if (isJudged && this.#isOwn(origin)) this.timers.noteFired(signature);
        this.#enter(isNeedless ? { ...origin, isNeedless } : origin);
      },
      end: () => this.#release(id),
    };
  }

  /** An earlier page of the site has shown this timer to be an idle loop. It may have been set already. */
  knowLoop(signature: string): void {
    this.timers.noteLoop(signature);
    for (const id in this.#holding)
      if (this.#holding[id]?.signature === signature && this.timers.isNeedless(signature)) this.#release(+id);
  }

  /** Whether it is the current step's work. */
  #isOwn({ cause, step }: Origin): boolean {
    return cause !== 'self' && step === this.#step;
  }

  #release(id: number): void {
    if (!(id in this.#holding)) return;
    delete this.#holding[id];
    this.#held--;
    this.#awaitEndOfTask();
  }

  #originOf(signature: string, wait: number): Origin {
    const parent = this.#running ?? { cause: 'unknown', step: this.#step, lineage: this.#strayLineage(signature) };
    let first = parent.lineage;
    while (first && first.signature !== signature) first = first.earlier;
    if (parent.cause === 'self') return parent;
    if (!first)
      return { cause: parent.cause, step: parent.step, lineage: { signature, since: now(), earlier: parent.lineage } };
    const maxRepeatMs = parent.step === 0 ? MAX_REPEAT_MS.load : MAX_REPEAT_MS.action;
    const endless = parent.step !== this.#step || now() + wait > first.since + maxRepeatMs;
    return { cause: endless ? 'self' : parent.cause, step: parent.step, lineage: first };
  }

  #strayLineage(signature: string): Lineage | undefined {
    const time = now();
    const known = this.#strays[signature];
    if (known && time - known.last < MAX_REPEAT_MS.load) {
      known.last = time;
      return known.since + MAX_REPEAT_MS.action < time
        ? { signature, since: known.since, earlier: undefined }
        : undefined;
    }
    if (++this.#strayCount > MAX_SIGNATURES) [this.#strays, this.#strayCount] = [create(null), 0];
    this.#strays[signature] = { since: time, last: time };
    return undefined;
  }

  #enter(origin: Origin): void {
    this.#running = origin;
    this.#awaitEndOfTask();
  }

  /** The origin holds through the task's promise jobs, which may start more work. */
  #awaitEndOfTask(): void {
    this.#tasksEnding++;
    postAfterTask(0);
  }

  #report(): void {
    if (this.#reportedBusy === this.#held > 0) return;
    this.#reportedBusy = this.#held > 0;
    this.onBusyChanged();
  }
}
