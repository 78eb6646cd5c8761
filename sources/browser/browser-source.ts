import {
  BehaviorSubject,
  distinctUntilChanged,
  EMPTY,
  firstValueFrom,
  merge,
  type Observable,
  Subject,
  Subscription,
  switchMap,
} from 'rxjs';
import type { ActionType } from '../../model/action.js';
import type { Capture } from '../../model/capture.js';
import type { Size } from '../../model/geometry.js';
import type { Blocked, BrowserEvent, Work } from '../../model/happening.js';
import type { ImageHandle } from '../../model/image.js';
import type { CdpBrowser, CdpTab, ScreenFrame, SeenDownload } from '../cdp/port.js';
import type { StepStart } from '../probe/causes/idle-work.js';
import type { InputMessage } from '../probe/input/protocol.js';
import type { ProbeMessage, WirePatch } from '../probe/protocol.js';
import { ignoreFailure } from './deadline.js';
import type { FrameProbe } from './frame-probe.js';
import { IdleLoops } from './idle-loops.js';
import { type PageScripts, pageScripts } from './page-scripts.js';
import { FILE_CHOOSER } from './prompts.js';
import { ACKNOWLEDGE_AFTER_MS, frameChanges, framesOf, whileAtRest } from './screencast.js';
import { TabConnection, type TabEvent } from './tab-connection.js';
import { beginStep, listenerScanOf, readTab, type Wanted } from './tab-reading.js';
import { ended, expected } from './work-changes.js';

export interface SourceOptions {
  /** Whether to follow timers and requests from the page's own world. */
  watchTimers: boolean;
  /** Someone else drives the browser: the probes report their input, and the caller chooses the active tab. */
  watchInput?: boolean;
  /** Whether a confirm or prompt in this tab is the agent's to answer. By default every one is. */
  awaitsAnswer?(tab: TabConnection): boolean;
  /** What has been learnt of this browser's sites before. */
  idleLoops?: IdleLoops;
  /** The viewport, for as long as frames between steps are worth comparing. */
  comparesFrames(): Size | undefined;
}

type Press = Extract<ProbeMessage, { type: 'pressed' }>;

/** A browser as one stream of capture events. It does I/O, and judges nothing. */
export class BrowserSource {
  /** Fails when the connection is lost. */
  readonly events$ = new Subject<Capture>();
  /** Each tab before it follows its session, so that a subscriber has each CDP event first. */
  readonly found$ = new Subject<TabConnection>();
  /** Each tab as it becomes ready. */
  readonly attached$ = new Subject<TabConnection>();
  /** What the probes say of presses and of someone else's input. */
  readonly messages$ = new Subject<{ tab: TabConnection; probe: FrameProbe; message: InputMessage | Press }>();
  /** Of the active tab. */
  readonly frames$ = new Subject<ScreenFrame>();
  readonly tabs: TabConnection[] = [];
  readonly scripts: PageScripts;
  /** The main frame and the image of the reading that the agent was last shown. */
  baseline: { probe: FrameProbe; image: ImageHandle | undefined } | undefined;
  /** Whether the page cancelled the last click. Known once the page has drawn a frame or been read. */
  wasClickCancelled = false;
  /** Goes up whenever there is new work. */
  workReports = 0;
  readonly #active = new BehaviorSubject<TabConnection | undefined>(undefined);
  readonly #resting = new Subject<boolean>();
  readonly #holdUps = new Subject<void>();
  readonly #subscription = new Subscription();
  readonly #idleLoops: IdleLoops;
  /** The downloads that are being kept and are not whole yet, and those of them that this step waits for. */
  readonly downloading = new Set<Work>();
  #awaitedDownloads = new Set<Work>();
  #tabCount = 0;
  #acting = false;
  #uploading = false;
  #isFollowed = false;
  /** Since the last step began: whether the browser has reported anything, and the probes that have sent a patch. */
  #hadEvents = false;
  #patched = new Set<string>();
  #lastWork = '[]';

  constructor(
    private readonly browser: CdpBrowser,
    private readonly options: SourceOptions,
  ) {
    this.#idleLoops = options.idleLoops ?? new IdleLoops();
    this.scripts = pageScripts(options.watchTimers, options.watchInput ?? false);
  }

  get active(): TabConnection | undefined {
    return this.#active.value;
  }

  /** A dialog that needs an answer holds up the active tab. */
  get isHeldUp(): boolean {
    const tab = this.active;
    return tab?.dialog !== undefined && tab.dialog.type !== 'alert' && (this.options.awaitsAnswer?.(tab) ?? true);
  }

  get work(): Work[] {
    return this.isHeldUp ? [] : [...(this.active?.work ?? []), ...this.#awaitedDownloads];
  }

  /** Whether this step's last reading left out work that has changed nothing before. */
  get hasUnawaited(): boolean {
    return [...(this.active?.probes.values() ?? [])].some(({ isDormant, reading }) => !isDormant && reading?.unawaited);
  }

  /** Resolves once the first tab has its probe. */
  async start(): Promise<void> {
    const first = firstValueFrom(this.attached$);
    const fail = (error: unknown): void => {
      this.attached$.error(error);
      this.events$.error(error);
    };
    this.#castFrames();
    this.#subscription.add(this.browser.downloads$.subscribe((download) => this.#onDownload(download)));
    this.#subscription.add(this.browser.blocked$?.subscribe((blocked) => this.#onBlocked(blocked)));
    this.#subscription.add(this.browser.tabs$.subscribe({ next: (tab) => void this.#addTab(tab), error: fail }));
    await first;
  }

  async stop(): Promise<void> {
    this.#subscription.unsubscribe();
    await Promise.all(this.tabs.map((tab) => tab.detach()));
  }

  activate(tab: TabConnection | undefined): void {
    // Only the active tab's errors are told.
    this.active?.errors.flush();
    this.events$.next({ type: 'tab_activated', tab: tab?.id });
    this.#active.next(tab);
    this.#reportWork();
  }

  /** Whatever is running now is not this step's work. `isFollowed`: by the next action of a batch. */
  async openStep(type: ActionType, isFollowed = false): Promise<void> {
    const [hadEvents, patched] = [this.#hadEvents, this.#patched];
    const startOf = ({ document }: FrameProbe): StepStart => ({
      isFollowed,
      wasEventful: hadEvents || patched.size > Number(patched.has(document)),
    });
    [this.#isFollowed, this.#hadEvents, this.#patched] = [isFollowed, false, new Set()];
    this.#acting = type !== 'wait' && type !== 'observe';
    this.#uploading = type === 'upload';
    this.#awaitedDownloads = new Set(type === 'wait' ? this.downloading : []);
    if (this.#acting) this.#resting.next(false);
    this.#lastWork = '[]';
    this.events$.next({ type: 'action_started', action_type: type });
    const tab = this.active;
    // A dialog holds up the page in the middle of the last action's work, which its answer carries on.
    if (tab && !tab.dialog) {
      // A probe that watches input has begun the step by itself.
      if (!tab.stuck && !tab.leavingFor && !this.options.watchInput) await this.unlessDialog(beginStep(tab, startOf));
      for (const probe of tab.probes.values()) probe.work = [];
      tab.changeWork({ type: 'clear' });
    }
    tab?.changeWork({ type: 'step', isOpen: this.#acting });
    this.#reportWork();
  }

  closeStep(): void {
    this.#acting = false;
    this.#resting.next(true);
    for (const tab of this.tabs) tab.changeWork({ type: 'step', isOpen: false });
    // The console keeps what was logged alive for as long as we might ask about it.
    this.active?.cdp.session.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(ignoreFailure);
  }

  /** The promise's value, or nothing as soon as a dialog that needs an answer holds up the page, or the tab crashes. */
  async unlessDialog<T>(promise: Promise<T>): Promise<T | undefined> {
    promise.catch(ignoreFailure);
    if (this.isHeldUp) return undefined;
    let subscription: Subscription | undefined;
    const heldUp = new Promise<undefined>((resolve) => {
      subscription = this.#holdUps.subscribe(() => resolve(undefined));
    });
    return Promise.race([promise, heldUp]).finally(() => subscription?.unsubscribe());
  }

  /** Reads a tab, unless a dialog or a crash holds it up or `interruptions$` emits first. */
  read(tab: TabConnection, interruptions$: Observable<unknown>, wanted: Wanted = {}): ReturnType<typeof readTab> {
    return readTab(tab, this.baseline?.probe, merge(interruptions$, this.#holdUps), wanted);
  }

  #castFrames(): void {
    const { watchInput, comparesFrames } = this.options;
    const acknowledgeAfterMs = (): number =>
      ACKNOWLEDGE_AFTER_MS[watchInput ? 'watchingInput' : comparesFrames() ? 'watchingPictures' : 'otherwise'];
    const pace = { acknowledgeAfterMs, compares: () => comparesFrames() !== undefined };
    const cast$ = this.#active.pipe(switchMap((tab) => (tab ? framesOf(tab.cdp, pace) : EMPTY)));
    const changes$ = this.#resting.pipe(
      distinctUntilChanged(),
      switchMap((resting) => (resting ? frameChanges(this.frames$, comparesFrames) : EMPTY)),
    );
    this.#subscription.add(changes$.subscribe((places) => this.events$.next({ type: 'pixels_changed', places })));
    this.#subscription.add(
      (watchInput ? cast$ : whileAtRest(this.#resting, cast$)).subscribe((frame) => {
        this.frames$.next(frame);
        this.events$.next({ type: 'frame', ...(frame.image && { image: frame.image }) });
      }),
    );
  }

  async #addTab(cdp: CdpTab): Promise<void> {
    const tab = new TabConnection(++this.#tabCount, cdp, this.scripts);
    tab.events$.subscribe({ next: (event) => this.#onTabEvent(tab, event), complete: () => this.#removeTab(tab) });
    tab.documentChanged$.subscribe(() => this.#prepareDocument(tab));
    this.tabs.push(tab);
    this.found$.next(tab);
    await tab.attach();
    if (tab.closed) return;
    const opener = this.active;
    if (tab.id > 1) this.#report({ type: 'tab_opened', tab: tab.id, url: tab.url });
    // A tab that opens by itself does not take the agent away from its page.
    if (!opener || (this.#acting && !this.options.watchInput)) this.activate(tab);
    opener?.changeWork(ended('tab'));
    this.attached$.next(tab);
  }

  #prepareDocument({ main, url }: TabConnection): void {
    // A blank page may hand its window, and with it the probe's world, on to the next.
    if (main && url.startsWith('http')) listenerScanOf(main).prepare();
    const loops = this.#idleLoops.of(url);
    if (loops.length > 0) main?.call('knowLoops', loops).catch(ignoreFailure);
  }

  #removeTab(tab: TabConnection): void {
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    this.#report({ type: 'tab_closed', tab: tab.id, url: tab.url });
    if (tab === this.active) this.activate(this.tabs.at(-1));
  }

  #onTabEvent(tab: TabConnection, event: TabEvent): void {
    if (event.type === 'message') this.#onMessage(tab, event.probe, event.message);
    else if (event.type === 'browser') this.#onBrowserEvent(tab, event.event);
    else if (event.type === 'work_changed') this.#reportWork();
    else this.events$.next(event);
  }

  #onMessage(tab: TabConnection, probe: FrameProbe, message: ProbeMessage): void {
    probe.stirred ||= message.type !== 'glanced' || message.hasSuspects;
    if (message.type === 'pressed') this.wasClickCancelled = message.cancelled === true;
    if (message.type === 'glanced') probe.glances = true;
    else if (message.type === 'patch') {
      probe.patches++;
      // Two are enough to tell each frame that another has changed.
      if (tab === this.active && this.#patched.size < 2) this.#patched.add(probe.document);
      if (addsNodes(message.patch)) listenerScanOf(probe).treeGrew = true;
      if (probe === tab.main && probe.patches === 1) listenerScanOf(probe).runAhead();
      const url = probe === tab.main ? tab.url : undefined;
      this.events$.next({ type: 'patch', tab: tab.id, document: probe.document, url, patch: message.patch });
    } else if (message.type === 'work') {
      probe.work = message.work;
      this.#reportWork();
    } else if (message.type === 'loop') {
      if (probe === tab.main) this.#idleLoops.note(tab.url, message.signature, message.isLoop);
    } else if (message.type === 'idle_send') tab.answers.expectIdleSend(this.#isFollowed);
    else if (message.type === 'secret') this.events$.next({ ...message, kind: 'partial' });
    else if (message.type === 'refused') this.events$.next({ ...message, type: 'form_refused' });
    else if (message.type === 'notice') this.#onBrowserEvent(tab, message);
    else if (message.type === 'download') tab.changeWork(expected('download', message.url));
    else this.messages$.next({ tab, probe, message });
  }

  #onBrowserEvent(tab: TabConnection, event: BrowserEvent): void {
    if (this.#uploading && event.type === 'notice' && event.message === FILE_CHOOSER) return;
    if (event.type === 'dialog_opened' && tab !== this.active && event.dialog.type !== 'alert') this.activate(tab);
    if (tab === this.active || event.type.startsWith('dialog')) this.#report(event);
    if ((event.type === 'dialog_opened' && this.isHeldUp) || this.active?.crashed) this.#holdUps.next();
    this.#reportWork();
  }

  #onDownload({ outcome, ...download }: SeenDownload): void {
    this.#report({ type: 'download', ...download });
    if (outcome) {
      const work: Work = { kind: 'request', detail: `download of ${download.filename}` };
      for (const set of [this.downloading, this.#awaitedDownloads]) set.add(work);
      void outcome.then((end) => {
        for (const set of [this.downloading, this.#awaitedDownloads]) set.delete(work);
        this.#report({ type: 'download', ...download, ...end });
        this.#reportWork();
      });
    }
    this.active?.changeWork(ended('download'), ended('tab'));
    this.#reportWork();
  }

  #onBlocked(blocked: Blocked): void {
    this.#report(blocked);
    // A popup or a download that was announced will not come.
    if (blocked.what === 'page') this.active?.changeWork(ended('download'), ended('tab'));
  }

  #reportWork(): void {
    const { work } = this;
    const text = JSON.stringify(work);
    if (text === this.#lastWork) return;
    this.#lastWork = text;
    if (work.length > 0) this.workReports++;
    this.events$.next({ type: 'work', work });
  }

  #report(event: BrowserEvent): void {
    this.#hadEvents = true;
    this.events$.next({ type: 'browser', event });
  }
}

function addsNodes({ nodes }: WirePatch): boolean {
  const sent = new Set(nodes.map(({ id }) => id));
  return nodes.some(({ children }) => children?.some((id) => sent.has(id)));
}
