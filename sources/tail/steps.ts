import { type Observable, Subject } from 'rxjs';
import type { Action } from '../../model/action.js';
import type { ImageHandle } from '../../model/image.js';
import type { CdpSocket } from '../cdp/socket.js';
import type { Checkpoint } from '../live/checkpoints.js';
import { ignoreFailure, within } from '../live/deadline.js';
import { type FrameProbe, NO_BASELINE } from '../live/frame-probe.js';
import type { LiveSource } from '../live/live-source.js';
import type { TabReading } from '../live/tab-reading.js';
import type { TabWatch } from '../live/tab-watch.js';
import type { Reading } from '../probe/protocol.js';
import { isBlank } from './navigations.js';
import type { OpenStep } from './open-step.js';
import type { Activity, Due } from './steps-due.js';

const SHOWN = { told: true, baseline: true };
/** New tabs and frames wait for us while events are held back. */
const MAX_PAUSE_MS = 2000;

/** A document of the active tab just before an input, and the tab's picture if one is known to be of that moment. */
export interface Boundary {
  probe: FrameProbe;
  reading: Reading;
  image: ImageHandle | undefined;
}

/** Opens and closes the steps of a browser that does not wait for us. At most one is open at a time. */
export class Steps {
  open: OpenStep | undefined;
  /** When the last one closed. Nothing, until one has. */
  closedAt: number | undefined;
  readonly #activity = new Subject<Activity>();
  readonly activity$: Observable<Activity> = this.#activity.asObservable();
  /** Goes up with each input and each close, either of which outdates a reading that is under way. */
  #inputs = 0;
  #reading: { inputs: number; done: Promise<void> } | undefined;
  #overdue: Due[] = [];
  #closing: Promise<void> | undefined;
  #paused = false;

  constructor(
    private readonly source: LiveSource,
    private readonly socket: CdpSocket,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Takes the place of any open step, whose changes become its own. */
  begin(step: OpenStep): void {
    const { source } = this;
    const tab = source.active;
    step.aim(tab && source.checkpoints.publish(tab), step.origin?.probe === tab?.main);
    void source.beginAction(step.presumed ? 'wait' : step.action.type);
    source.checkpoints.ledger.actedOn = step.targetRef;
    this.open = step;
    this.noteInput();
  }

  noteInput(): void {
    this.#inputs++;
    this.#overdue = [];
    this.noteLife();
  }

  noteLife(): void {
    this.#activity.next(this.open && { inputs: this.#inputs, busy: this.#isBusy(), quietMs: this.open.quietMs });
  }

  /** Closes any open step at once, on the tree as it was last sent. */
  closeAsKnown(): void {
    const step = this.#take();
    if (step) this.#finish(this.source.lastKnown(SHOWN));
  }

  /** Closes any open step at the boundary, and calls `next` before any later event. */
  closeAt(boundary: Boundary | undefined, next: () => void): void {
    const tab = this.source.active;
    const main = tab?.main;
    const asKnown = (): void => {
      this.closeAsKnown();
      next();
    };
    if (!this.open || !boundary || !main) return asKnown();
    const readings = new Map([[boundary.probe, boundary.reading]]);
    const close = (): void =>
      void this.#closeOn(tab, { readings, image: boundary.image, touched: new Map(), changed: false }, next);
    if (boundary.probe === main) close();
    else if (main === this.source.checkpoints.baselineProbe) asKnown();
    // A page that was never read has no title and no screen. Its tree stays as it was, since patches are held back.
    else
      this.pauseFor(main.call('read', NO_BASELINE), (reading) => {
        if (!reading) return asKnown();
        readings.set(main, reading);
        close();
      });
  }

  /** Calls `next` once `needed` has come, or has failed to, and before any later event. No step closes meanwhile. */
  pauseFor<T>(needed: Promise<T>, next: (value: T | undefined) => void): void {
    const pause = async (): Promise<void> => {
      this.#paused = true;
      this.noteInput();
      const value = await within(MAX_PAUSE_MS, needed);
      this.#paused = false;
      this.noteInput();
      next(value);
    };
    this.#closing = this.socket.hold(pause).catch(this.onFault);
  }

  /** Reads the page, and closes the open step unless more has happened meanwhile. */
  async closeIfAtRest(due: Due): Promise<void> {
    const [tab, inputs] = [this.source.active, this.#inputs];
    if (!this.open || this.#paused) return;
    this.#overdue.push(due);
    if (!tab || tab.crashed || tab.dialog) return this.closeAsKnown();
    if (this.#reading?.inputs !== inputs) this.#reading = { inputs, done: this.#readAndClose(tab) };
    await this.#reading.done;
  }

  async #readAndClose(tab: TabWatch): Promise<void> {
    const { source } = this;
    const inputs = this.#inputs;
    const reading = await source.read(tab);
    if (inputs !== this.#inputs) return;
    this.#reading = undefined;
    if (typeof reading !== 'string' && tab === source.active && this.#mayClose(reading))
      await this.#closeOn(tab, reading);
    else if (this.#overdue.includes('cap')) this.closeAsKnown();
    else this.noteLife();
  }

  /** Resolves when no step is in the middle of closing. */
  async idle(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.#closing; await awaited) awaited = this.#closing;
  }

  #mayClose({ changed }: TabReading): boolean {
    return this.#overdue.includes('cap') || (!this.#isBusy() && (!changed || this.#overdue.includes('restless')));
  }

  /** An alert is soon answered, whereas any other dialog is a question to the agent and so ends its step. */
  #isBusy(): boolean {
    const tab = this.source.active;
    if (tab?.dialog) return tab.dialog.type === 'alert';
    return tab !== undefined && !tab.crashed && (!tab.main || tab.work.length > 0);
  }

  async #closeOn(tab: TabWatch, reading: TabReading, next?: () => void): Promise<void> {
    const { checkpoints } = this.source;
    const close = async (): Promise<void> => {
      this.#take();
      this.#finish((await checkpoints.make(tab, reading, SHOWN)) ?? checkpoints.lastKnown(tab, SHOWN));
      for (const probe of reading.readings.keys()) probe.call('noteShown', probe.since).catch(ignoreFailure);
      next?.();
    };
    this.#closing = this.socket.hold(close).catch(this.onFault);
    await this.#closing;
  }

  #take(): OpenStep | undefined {
    const step = this.open;
    if (!step) return undefined;
    this.open = undefined;
    const { action, result } = step.outcome(this.source.secrets);
    this.source.endAction(this.#completed(action), result);
    this.noteInput();
    return step;
  }

  #completed(action: Action): Action {
    const tab = this.source.active;
    if (action.type === 'wait') return { ...action, amount: Date.now() - (this.closedAt ?? Date.now()) };
    // A driver can send a new tab on its way before we hear anything from it.
    return action.type === 'new_tab' && tab && !isBlank(tab) ? { ...action, url: tab.url } : action;
  }

  #finish(checkpoint: Checkpoint): void {
    this.closedAt = Date.now();
    this.source.close(checkpoint);
  }
}
