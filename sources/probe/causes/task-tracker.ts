// Runs in the page's own world, where any built-in may be replaced later: it keeps to plain objects and operators.
import type { Work } from '../../../model/happening.js';
import type { Cause } from '../protocol.js';
import { FrameLoops, type FrameRun } from './frame-loops.js';
import { CODE, IdleWork, type Site, type StepStart } from './idle-work.js';
import type { Lineage, TimerVerdicts } from './timer-verdicts.js';
import { MAX_TIMER_MS } from './wrapping.js';

/** Where a task came from. */
export interface Origin {
  cause: Cause;
  /** The step that started it; 0 is the loading of the page. */
  step: number;
  lineage: Lineage | undefined;
  /** The latest timer on the way to it. */
  site?: Site | undefined;
  /** The latest animation frames on the way to it. */
  frames?: FrameRun | undefined;
  /** It is a timer that draws nothing worth waiting for. */
  isNeedless?: boolean;
}

interface Held {
  line: string;
  /** Of a timer that may turn out not to be worth waiting for. */
  timer?: { signature: string; site: Site | undefined; origin: Origin };
  /** Of an animation frame that its loop has asked for again. */
  frames?: FrameRun | undefined;
  /** The signature of a loading page's message to a shared worker. */
  subscription?: string;
}

export interface Job {
  /** Call as the job's callback starts. `repeats`: it is an interval's. */
  resume(repeats?: boolean): void;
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
  #holding: Record<number, Held> = create(null);
  readonly #idle = new IdleWork();
  readonly #frames = new FrameLoops(MAX_TIMER_MS);
  #hasSentNeedlessly = false;
  /** Until the probe has read the document, it hears of no change. */
  #isWatched = false;
  #lastJob = 0;
  #reportedBusy = false;
  /** Work that takes time has begun or ended since the last report. `explain` gives each wait to what was reported. */
  #hasNews = false;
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
      this.#report(this.#hasNews);
      this.#hasNews = false;
    };
  }

  get loading(): boolean {
    return this.#step === 0;
  }

  get step(): number {
    return this.#step;
  }

  /** The running task has changed the DOM. Returns its cause. */
  noteMutation(isNews: boolean): Cause {
    const running = this.#running;
    this.#idle.noteMutation();
    if (isNews) this.noteEffect();
    if (!isNews || (running && !this.#isOwn(running))) this.timers.noteMutation(undefined);
    else this.timers.noteMutation(running ? running.lineage : 'unknown');
    // Or the page would be read again for it.
    return running?.isNeedless ? 'self' : this.cause;
  }

  /** The running task has written what only a screen reader is told. */
  noteAnnouncement(): Cause {
    this.#idle.noteAnnouncement(this.#running?.site);
    return this.cause;
  }

  /** The running task has done something that may show. Returns its cause. */
  noteEffect(): Cause {
    this.#idle.noteEffect(this.#running?.site);
    if (this.cause === 'unknown') this.#idle.noteEffect('unknown');
    if (this.cause === 'self') return this.cause;
    this.#idle.noteEffect('replies');
    this.#frames.noteEffect(this.#running?.step === this.#step ? this.#running.frames : undefined, now());
    return this.cause;
  }

  noteTree(hasChanged: boolean): void {
    this.#isWatched = true;
    this.timers.noteTree(hasChanged);
    this.#idle.noteTree(hasChanged);
    if (hasChanged) this.#report();
  }

  noteInput(kind: string): void {
    this.timers.isEditing = kind === CODE;
    this.#idle.noteInput(kind);
    this.#report();
  }

  /** The running task is sending a message on a socket, from `where`. */
  noteSend(where: () => string): { site?: Site | undefined; isNeedless?: boolean } {
    const parent = this.#running;
    // The server may store it, or refuse to.
    this.#idle.noteEffect(parent?.site);
    const site = parent && this.#isOwn(parent) ? this.#idle.siteOf(where(), undefined) : undefined;
    if (!site) return {};
    this.#idle.noteTried(site);
    const isNeedless = this.#idle.isNeedless(site, true);
    this.#hasSentNeedlessly ||= isNeedless;
    return { site, isNeedless };
  }

  /** A message has come on a socket, perhaps in reply to these. */
  noteReceived(sent: Record<number, Site>): void {
    // It is a task of its own, which may come before we have heard that the last one ended.
    this.#running = undefined;
    for (const id in sent) this.#idle.noteReply(sent[id] as Site);
  }

  get cause(): Cause {
    return this.#running?.cause ?? 'unknown';
  }

  get work(): string {
    let lines = '';
    for (const id in this.#holding) if (this.#holds(+id)) lines += `${this.#holding[id]?.line}\n`;
    return lines;
  }

  /** Whether the step has started work that it does not wait for, other than the page's endless loops. */
  get hasUnawaited(): boolean {
    for (const id in this.#holding) if (this.#isUnawaited(+id)) return true;
    return this.#hasSentNeedlessly;
  }

  beginStep(start: StepStart): void {
    this.#step++;
    // This step takes over what the last did not wait for: a debounce that is still running sets no new timer for it.
    for (const id in this.#holding) {
      const timer = this.#isUnawaited(+id) && this.#holding[id]?.timer;
      if (!timer) delete this.#holding[id];
      else {
        timer.origin.step = this.#step;
        timer.origin.lineage = { signature: timer.signature, since: now(), earlier: undefined };
      }
    }
    this.#idle.beginStep(start);
    this.timers.beginStep();
    // Work that ran once in each of several quick steps is not a loop.
    for (const signature in this.#strays) {
      const stray = this.#strays[signature];
      if (stray && stray.last - stray.since < MAX_REPEAT_MS.action) delete this.#strays[signature];
    }
    this.#hasSentNeedlessly = false;
    this.#reportedBusy = false;
    this.#running = undefined;
  }

  /** A person's or an agent's input is being handled. */
  enterInput(): void {
    this.#enter({ cause: 'action', step: this.#step, lineage: undefined });
  }

  /**
   * Notes work that the running task has started. `wait` is how long until it runs, when that is known, and
   * `mayHold` is false for work that no step waits for. `where` gives the place that a timer or a frame was asked from.
   */
  start(
    kind: Work['kind'],
    detail: string,
    signature: string,
    wait: number,
    mayHold: boolean,
    where?: () => string,
  ): Job {
    const origin = this.#originOf(signature, wait);
    const id = ++this.#lastJob;
    const isJudged = kind === 'timer' && wait >= MIN_JUDGED_MS && mayHold;
    const parent = this.#running;
    const parentSite = parent?.site;
    if (isJudged && origin.cause === 'self' && parent && this.#isOwn(parent)) this.timers.noteLoop(signature);
    if (kind === 'request' && origin.cause !== 'self') this.timers.noteRequest(origin.lineage);
    if (kind === 'request') this.#idle.noteEffect(parentSite);
    const [isOwn, startedIn] = [this.#isOwn(origin), this.#step];
    const site = isJudged && isOwn && where ? this.#idle.siteOf(where(), parentSite) : undefined;
    const frames = kind === 'script' && isOwn && where ? this.#frames.runOf(where(), parent?.frames, now()) : undefined;
    if (mayHold && isOwn) {
      this.#holding[id] = {
        line: `${kind}\t${detail}`,
        timer: isJudged ? { signature, site, origin } : undefined,
        frames: frames === parent?.frames ? frames : undefined,
      };
      if (!this.#reportedBusy && this.#holds(id)) this.#report();
      this.#hasNews ||= isJudged || kind === 'request';
    }
    return {
      resume: (repeats) => {
        if (isJudged && this.#isOwn(origin)) this.timers.noteFired(signature);
        if (site && startedIn === this.#step) this.#idle.noteTried(site);
        if (site) this.#idle.noteRun(site);
        const isNeedless = isJudged && this.timers.isNeedless(signature);
        // What has ticked since the page loaded is not the doing of the first action.
        const cause = repeats && origin.step === 0 && !this.loading ? 'self' : origin.cause;
        this.#enter({ ...origin, cause, site: site ?? parentSite, frames: frames ?? parent?.frames, isNeedless });
      },
      end: () => {
        if (!(id in this.#holding)) return;
        delete this.#holding[id];
        this.#hasNews ||= isJudged || kind === 'request';
        this.#awaitEndOfTask();
      },
    };
  }

  /**
   * A loading page's message to a shared worker. If nothing comes of it, the site's next page takes it for a
   * subscription, and does not wait for an answer.
   */
  startSubscription(signature: string): Job {
    const job = this.start('script', 'worker', signature, 0, true);
    const held = this.#holding[this.#lastJob];
    if (held) held.subscription = signature;
    let isOver = false;
    return {
      resume: job.resume,
      end: () => {
        if (!isOver && this.#isWatched) this.timers.noteLoop(signature);
        isOver = true;
        job.end();
      },
    };
  }

  /** An earlier page of the site has shown this timer to be an idle loop. It may have been set already. */
  knowLoop(signature: string): void {
    this.timers.noteLoop(signature);
    this.#awaitEndOfTask();
  }

  /** Asked anew each time, since what the step does next can make a timer matter, or not. */
  #holds(id: number): boolean {
    const { timer, frames, subscription } = this.#holding[id] ?? {};
    if (frames) return this.#frames.verdictOn(frames, now()) === 'awaited';
    if (subscription) return !this.timers.isLoop(subscription);
    return !timer || !(this.timers.isNeedless(timer.signature) || (timer.site && this.#idle.isNeedless(timer.site)));
  }

  #isUnawaited(id: number): boolean {
    const { timer, frames } = this.#holding[id] ?? {};
    if (frames) return this.#frames.verdictOn(frames, now()) === 'unawaited';
    return timer !== undefined && !this.#holds(id) && !this.timers.isLoop(timer.signature);
  }

  get #isBusy(): boolean {
    for (const id in this.#holding) if (this.#holds(+id)) return true;
    return false;
  }

  /** Whether it is the current step's work. */
  #isOwn({ cause, step }: Origin): boolean {
    return cause !== 'self' && step === this.#step;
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

  #report(hasNews = false): void {
    // Work that has just ended may start more before its task is over.
    const isBusy = this.#isBusy || (this.#reportedBusy && this.#tasksEnding > 0);
    if (this.#reportedBusy === isBusy && !(hasNews && isBusy)) return;
    this.#reportedBusy = isBusy;
    this.onBusyChanged();
  }
}
