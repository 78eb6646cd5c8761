import {
  BehaviorSubject,
  EMPTY,
  firstValueFrom,
  fromEvent,
  merge,
  type Observable,
  Subject,
  Subscription,
  switchMap,
} from 'rxjs';
import type { Action, ActionResult, ActionType } from '../../model/action.js';
import type { SourceEvent } from '../../model/event.js';
import type { BrowserEvent } from '../../model/happening.js';
import { quoted } from '../../model/text.js';
import type { CdpBrowser, CdpTab } from '../cdp/port.js';
import type { Obstacle, ProbeMessage, WirePatch } from '../probe/protocol.js';
import { type Checkpoint, type CheckpointRole, Checkpoints } from './checkpoints.js';
import { ignoreFailure } from './deadline.js';
import type { FrameProbe } from './frame-probe.js';
import { learnSecrets, maskedPatch } from './masked-patch.js';
import type { Onlooker } from './onlooker.js';
import { type PageScripts, pageScripts } from './page-scripts.js';
import { ACKNOWLEDGE_AFTER_MS, type ScreenFrame, screencast, whileAtRest } from './screencast.js';
import { Secrets } from './secrets.js';
import { eachProbe, listenerScanOf, readTab, type Unread } from './tab-reading.js';
import { TabWatch } from './tab-watch.js';

export interface LiveOptions {
  /** Whether to follow timers and requests from the page's own world. */
  watchTimers: boolean;
  secrets?: readonly string[];
  /** Whether a confirm or prompt in this tab is the agent's to answer. By default every one is. */
  awaitsAnswer?(tab: TabWatch): boolean;
  /** Given when someone else drives the browser. It opens and closes the steps, and chooses the active tab. */
  onlooker?: Onlooker;
  /** The source of an earlier connection to this browser, whose secrets hold and whose refs are not used again. */
  earlier?: LiveSource;
}

type Untimed<Event> = Event extends unknown ? Omit<Event, 'time'> : never;

/** A page that keeps changing while it is read is read this many times before it is taken as it is. */
const MOST_READINGS = 3;
const UNREAD: Record<Unread | 'overdue', string> = {
  stuck: 'the page does not respond, and this is its last known state: wait, or reload it',
  'waiting for its server': 'the next page has not arrived, and this is the last known state of the old one',
  interrupted: 'the page keeps reloading or redirecting, and could not be read whole',
  overdue: 'the page could not be read in time, and this is its last known state',
  'silent browser': 'the browser does not answer: it is frozen, or the connection to it has gone silent',
};
const CRASHED = 'the tab has crashed: reload it, or go to another page';
const SILENT_FRAME: BrowserEvent = {
  type: 'notice',
  message: 'a frame does not respond, and is shown as it was last known',
};
const BEGIN_MS = 5000;

/** A browser as one stream of events: CDP events, the probes' patches, screencast frames and checkpoints. */
export class LiveSource {
  readonly secrets: Secrets;
  readonly checkpoints: Checkpoints;
  readonly tabs: TabWatch[] = [];
  /** This step's press, once the page has had it, and what stopped it from landing on its target. */
  press: { stoppedBy?: Obstacle } | undefined;
  readonly #events = new Subject<SourceEvent>();
  readonly events$: Observable<SourceEvent> = this.#events.asObservable();
  readonly #active = new BehaviorSubject<TabWatch | undefined>(undefined);
  readonly #attached = new Subject<TabWatch>();
  readonly #resting = new Subject<boolean>();
  readonly #holdUps = new Subject<void>();
  readonly #subscription = new Subscription();
  readonly #scripts: PageScripts;
  #tabCount = 0;
  #actions = 0;
  #acting = false;
  #lastWork = '[]';
  /** Goes up whenever there is new work. */
  #workReports = 0;

  constructor(
    private readonly browser: CdpBrowser,
    private readonly options: LiveOptions,
  ) {
    this.#scripts = pageScripts(options.watchTimers, options.onlooker !== undefined);
    this.secrets = options.earlier?.secrets ?? new Secrets(options.secrets);
    this.checkpoints = options.earlier?.checkpoints ?? new Checkpoints(this.secrets);
  }

  get active(): TabWatch | undefined {
    return this.#active.value;
  }

  /** The prefix of the DOM events that the probes listen for. */
  get channel(): string {
    return this.#scripts.channel;
  }

  /** The name of the isolated world that the probes run in. */
  get world(): string {
    return this.#scripts.world;
  }

  /** Each tab as it becomes ready. */
  get attached$(): Observable<TabWatch> {
    return this.#attached.asObservable();
  }

  /** Resolves once the first tab has its probe. */
  async start(): Promise<void> {
    const first = firstValueFrom(this.#attached);
    const fail = (error: unknown): void => {
      this.#attached.error(error);
      this.#events.error(error);
    };
    const { onlooker } = this.options;
    const cast$ = this.#active.pipe(
      switchMap((tab) => (tab ? screencast(tab.cdp.session, () => this.#acknowledgeAfterMs()) : EMPTY)),
    );
    const frames$ = onlooker ? cast$ : whileAtRest(this.#resting, cast$);
    this.#subscription.add(frames$.subscribe((frame) => this.#onFrame(frame)));
    this.#subscription.add(this.browser.downloads$.subscribe((download) => this.#onDownload(download)));
    this.#subscription.add(this.browser.tabs$.subscribe({ next: (tab) => void this.#addTab(tab), error: fail }));
    await first;
  }

  async stop(): Promise<void> {
    this.#subscription.unsubscribe();
    this.#events.complete();
    await Promise.all(this.tabs.map((tab) => tab.detach()));
  }

  activate(tab: TabWatch | undefined): void {
    this.#active.next(tab);
    this.#reportWork();
  }

  /** Opens a step: whatever is running now is not its work. */
  async beginAction(type: ActionType): Promise<void> {
    this.#acting = type !== 'wait' && type !== 'observe';
    this.press = undefined;
    this.checkpoints.ledger.actedOn = undefined;
    if (this.#acting) {
      this.#actions++;
      this.#resting.next(false);
      this.checkpoints.motion.noteAction();
    }
    const tab = this.active;
    // A dialog holds up the page in the middle of the last action's work, which its answer carries on.
    const resumes = tab?.dialog !== undefined;
    // A probe that watches input has begun the step by itself.
    if (tab && !resumes && !tab.stuck && !tab.leavingFor && !this.options.onlooker)
      await this.unlessDialog(eachProbe(tab, (probe) => probe.call('begin'), BEGIN_MS));
    if (tab) {
      if (!resumes) tab.browserWork.clear();
      for (const probe of resumes ? [] : tab.probes.values()) probe.work = [];
      tab.browserWork.inStep = this.#acting;
    }
    this.#emit({ type: 'action_started', action_type: type });
    this.#lastWork = '[]';
    this.#reportWork();
  }

  endAction(action: Action, result: ActionResult): void {
    this.#emit({ type: 'action_ended', ...this.secrets.maskAll({ action, result }) });
  }

  /** The promise's value, or nothing as soon as a dialog that needs an answer holds up the page, or the tab crashes. */
  async unlessDialog<T>(promise: Promise<T>): Promise<T | undefined> {
    promise.catch(ignoreFailure);
    if (this.#isHeldUp()) return undefined;
    let subscription: Subscription | undefined;
    const heldUp = new Promise<undefined>((resolve) => {
      subscription = this.#holdUps.subscribe(() => resolve(undefined));
    });
    return Promise.race([promise, heldUp]).finally(() => subscription?.unsubscribe());
  }

  /** Reads the active tab, unless a dialog or a crash holds it up or `interruptions$` emits first. */
  read(tab: TabWatch, interruptions$: Observable<unknown> = EMPTY): ReturnType<typeof readTab> {
    return readTab(tab, this.checkpoints.baselineProbe, merge(interruptions$, this.#holdUps));
  }

  /**
   * Reads the active tab and emits a checkpoint, unless that turns up more work: then only the work is emitted, and
   * the result is false. Once `isCapped` there is always a checkpoint, and at the `deadline` it is what is known by then.
   */
  async checkpoint(role: CheckpointRole, isCapped: () => boolean, deadline: AbortSignal): Promise<boolean> {
    const mustWait = (): boolean => !isCapped() && !deadline.aborted && this.#currentWork().length > 0;
    let checkpoint: Checkpoint | undefined;
    let unread: keyof typeof UNREAD | undefined;
    for (let readings = 1; !checkpoint && readings <= MOST_READINGS; readings++) {
      const tab = this.active;
      if (!tab || tab.crashed || this.#isHeldUp() || deadline.aborted) break;
      if (mustWait()) return false;
      const workReports = this.#workReports;
      const reading = await this.read(tab, fromEvent(deadline, 'abort'));
      if (mustWait()) return false;
      unread = typeof reading === 'string' ? reading : undefined;
      if (reading === 'interrupted' || tab !== this.active) continue;
      if (typeof reading === 'string') break;
      // A frame can begin and finish loading while the page is read.
      const isOutdated = reading.changed || workReports !== this.#workReports;
      if (isOutdated && readings < MOST_READINGS && !isCapped()) continue;
      const silent = [...tab.probes.values()].some(
        (probe) => probe.tree.root && probe.owner && !reading.readings.has(probe),
      );
      if (silent) this.#report(SILENT_FRAME);
      checkpoint = await this.checkpoints.make(tab, reading, role, deadline);
      if (checkpoint && tab.main && reading.readings.get(tab.main)?.loading && this.#currentWork().length === 0)
        this.#report({ type: 'notice', message: 'the page is still loading' });
    }
    const isExplained = checkpoint || !this.active || this.active.crashed || this.#isHeldUp();
    this.close(
      checkpoint ??
        this.lastKnown(role, isExplained ? undefined : deadline.aborted ? 'overdue' : (unread ?? 'interrupted')),
    );
    return true;
  }

  /** The active tab as its probes last sent it, and why it could not be read. */
  lastKnown(role: CheckpointRole, unread?: keyof typeof UNREAD): Checkpoint {
    const checkpoint = this.checkpoints.lastKnown(this.active, role);
    if (this.active?.crashed) return { ...checkpoint, error: CRASHED };
    if (unread === 'silent browser') return { ...checkpoint, error: UNREAD[unread] };
    if (unread) this.#report({ type: 'notice', message: UNREAD[unread] });
    return checkpoint;
  }

  /** Ends the step with this checkpoint. */
  close(checkpoint: Checkpoint): void {
    const { state } = checkpoint.snapshot;
    const { active } = this;
    if (active?.dialog && this.#isHeldUp()) state.dialog = this.secrets.maskAll(active.dialog);
    if (this.tabs.length > 1)
      state.tabs = this.secrets.maskAll(
        this.tabs.map((tab) => ({ id: tab.id, url: tab.url, title: tab.title, active: tab === active })),
      );
    this.#acting = false;
    this.#resting.next(true);
    for (const tab of this.tabs) tab.browserWork.inStep = false;
    // The console keeps what was logged alive for as long as we might ask about it.
    active?.cdp.session.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(ignoreFailure);
    this.#emit({ type: 'checkpoint', ...checkpoint });
  }

  #isHeldUp(): boolean {
    const tab = this.active;
    return tab?.dialog !== undefined && tab.dialog.type !== 'alert' && (this.options.awaitsAnswer?.(tab) ?? true);
  }

  async #addTab(cdp: CdpTab): Promise<void> {
    const tab = new TabWatch(++this.#tabCount, cdp, this.#scripts, {
      onMessage: (...args) => this.#onMessage(...args),
      onEvent: (...args) => this.#onEvent(...args),
      onWorkChanged: () => this.#reportWork(),
      onDocumentGone: (tree) => this.checkpoints.noteDocumentGone(tree),
      onClosed: (closed) => this.#removeTab(closed),
    });
    this.tabs.push(tab);
    this.options.onlooker?.onTab(tab);
    await tab.attach();
    if (!this.tabs.includes(tab)) return;
    const opener = this.active;
    if (tab.id > 1) this.#report({ type: 'tab_opened', tab: tab.id, url: tab.url });
    // A tab that opens by itself does not take the agent away from its page.
    if (!opener || (this.#acting && !this.options.onlooker)) this.activate(tab);
    opener?.browserWork.end('tab');
    this.#attached.next(tab);
  }

  #removeTab(tab: TabWatch): void {
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    this.#report({ type: 'tab_closed', tab: tab.id, url: tab.url });
    if (tab === this.active) this.activate(this.tabs.at(-1));
  }

  #onMessage(tab: TabWatch, probe: FrameProbe, message: ProbeMessage): void {
    if (message.type === 'patch') this.#onPatch(tab, probe, message.patch);
    else if (message.type === 'secret') this.secrets.addPartial(message.value);
    else if (message.type === 'pressed') this.press = message;
    else if (message.type === 'download') tab.browserWork.expect('download', 'download', message.url);
    else if (message.type === 'refused')
      this.#report({
        type: 'notice',
        message: `the form was refused again: ${quoted(this.secrets.mask(message.message), 200)}`,
      });
    else if (message.type !== 'work') this.options.onlooker?.onInput(tab, probe, message);
    else {
      probe.work = message.work;
      this.#reportWork();
    }
  }

  #onPatch(tab: TabWatch, probe: FrameProbe, patch: WirePatch): void {
    learnSecrets(this.secrets, patch);
    const changes = probe.tree.apply(patch);
    if (changes.some((change) => change.kind === 'children' && change.added.length > 0))
      listenerScanOf(probe).treeGrew = true;
    if (tab !== this.active) return;
    const moment = { time: Date.now(), step: this.#actions, idle: !this.#acting };
    for (const change of changes) this.checkpoints.noise.note(change, moment);
    this.checkpoints.transients.note(changes, moment.time);
    this.checkpoints.reverts.note(changes, moment.time);
    this.options.onlooker?.onChanges(changes);
    this.#emit(maskedPatch(this.secrets, probe.tree, patch));
  }

  #onEvent(tab: TabWatch, event: BrowserEvent): void {
    if (event.type === 'dialog_opened' && tab !== this.active && event.dialog.type !== 'alert') this.activate(tab);
    if (tab === this.active || event.type.startsWith('dialog')) this.#report(event);
    if ((event.type === 'dialog_opened' && this.#isHeldUp()) || this.active?.crashed) this.#holdUps.next();
    this.#reportWork();
  }

  #onDownload(download: { filename: string; url: string }): void {
    this.#report({ type: 'download', ...download });
    for (const key of ['download', 'tab']) this.active?.browserWork.end(key);
  }

  #acknowledgeAfterMs(): number {
    const pace = this.checkpoints.motion.needsFrames ? 'watchingPictures' : 'otherwise';
    return this.options.onlooker?.acknowledgeAfterMs ?? ACKNOWLEDGE_AFTER_MS[pace];
  }

  #onFrame(frame: ScreenFrame): void {
    const { image } = frame;
    this.options.onlooker?.onFrame(frame);
    if (!this.#acting) void this.checkpoints.motion.noteIdleFrame(image, Date.now());
    this.#emit(this.secrets.any ? { type: 'frame' } : { type: 'frame', image });
  }

  #currentWork(): TabWatch['work'] {
    return this.#isHeldUp() ? [] : (this.active?.work ?? []);
  }

  #reportWork(): void {
    const work = this.#currentWork();
    const text = JSON.stringify(work);
    if (text === this.#lastWork) return;
    this.#lastWork = text;
    if (work.length > 0) this.#workReports++;
    this.#emit({ type: 'work', work: this.secrets.maskAll(work) });
  }

  #report(event: BrowserEvent): void {
    this.#emit({ type: 'browser', event: this.secrets.maskAll(event) });
  }

  #emit(event: Untimed<SourceEvent>): void {
    this.#events.next({ ...event, time: Date.now() } as SourceEvent);
  }
}
