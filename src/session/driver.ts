import type { Page } from 'playwright';
import {
  concatMap,
  endWith,
  filter,
  first,
  firstValueFrom,
  fromEvent,
  merge,
  mergeMap,
  Observable,
  Subject,
  switchMap,
  takeWhile,
  tap,
} from 'rxjs';
import { type Action, isScopedLook } from '../../model/action.js';
import { InputError } from '../../model/errors.js';
import type { SourceEvent } from '../../model/event.js';
import { checkpointsDue, type SettleTiming } from '../../operators/settle/index.js';
import { BrowserSource } from '../../sources/browser/browser-source.js';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import { IdleLoops } from '../../sources/browser/idle-loops.js';
import type { TabConnection } from '../../sources/browser/tab-connection.js';
import { type PlaywrightPort, playwrightPort } from '../../sources/cdp/playwright-port.js';
import { ActionContext, ActionFailure, pageOf } from '../actions/context.js';
import { urlWithValues } from '../actions/named-secrets.js';
import { goto } from '../actions/navigation.js';
import type { Performer } from '../actions/perform.js';
import { withSecretsKnown } from '../actions/secret-actions.js';
import { Downloads, defaultDownloadsDir } from '../browser/downloads.js';
import { Emulation } from '../browser/emulation.js';
import { withGateRefusals } from '../browser/fence/index.js';
import { SCRIPTS_REFUSED } from '../browser/fence/start-page.js';
import { forgetPastNavigations } from '../browser/past-navigations.js';
import type { BrowserRuntime, Display } from '../browser/runtime.js';
import type { Judge, PlaceInBatch } from '../live/checkpoint.js';
import { type Attempt, tryToClose } from '../live/close-step.js';
import type { LaterFindings } from '../live/layout/later.js';
import { PageFeed } from '../live/page-feed.js';
import type { SessionOptions } from '../session-options.js';
import { Attempts } from './attempts.js';
import { Dialogs } from './dialogs.js';
import { StepErrors } from './errors/step-errors.js';
import { Expected } from './expected.js';
import { IdleClick } from './idle-click.js';
import type { Masking } from './masking.js';
import { dismissTrappedDialogs } from './trapped-dialogs.js';

/** Where timers cannot be followed, a step waits for this much stillness instead. */
const QUIET_MS = 100;
/** What a step may take beyond the cap, for its action and for reading the page. With the default cap, under a minute. */
const STEP_MS = 50_000;
const DEFAULT_CAP_MS = 5000;
/** To wait longer within a batch costs less than to stop it. */
const MAX_EXTRA_MS = 10_000;

/** Sessions that attach to one context in turn, as a test suite's do, learn from each other. */
const idleLoopsOf = new WeakMap<object, IdleLoops>();

interface InBatch {
  kind: 'batch' | 'job';
  placeOf: PlaceInBatch;
  /** The next action needs this step's work to be over. */
  isFollowed: boolean;
  /** No step comes after this one, as far as is known by now. */
  isLast: boolean;
}

/** Does things to a browser, and has its source close each step when the work that it started is over. */
export class Driver {
  readonly source: BrowserSource;
  readonly feed: PageFeed;
  readonly emulation = new Emulation((message) =>
    this.feed.push({ type: 'browser', event: { type: 'notice', message } }),
  );
  /** Whether errors are looked for in every step, and not only where a batch or an expectation needs them. */
  findsErrors = false;
  /** Whether every step needs its image, as one that is stored does, and not only those that the agent is shown. */
  keepsImages = (): boolean => true;
  storedFindings: LaterFindings | undefined;
  /** Those of the latest step, if they were looked for. */
  errors: StepErrors | undefined;
  readonly #port: PlaywrightPort;
  readonly #dialogs: Dialogs;
  readonly #downloads: Downloads | undefined;
  readonly #timing: SettleTiming;
  readonly #allowsScripts: boolean;
  readonly #stopped = new AbortController();
  #step: AbortController | undefined;

  constructor(
    private readonly runtime: BrowserRuntime,
    {
      watchTimers = true,
      settleCapMs,
      memoryTokens,
      downloadsDir,
      contextOptions,
      allowScripts = true,
    }: SessionOptions,
    masking: Masking,
  ) {
    this.#allowsScripts = allowScripts === true;
    // The downloads of a borrowed page are its owner's to keep.
    const folder = downloadsDir ?? (runtime.borrowed ? undefined : defaultDownloadsDir());
    this.#downloads = folder === undefined ? undefined : new Downloads(folder, runtime.fence?.rules);
    this.#port = playwrightPort(runtime.page, {
      ...runtime,
      shared: runtime.borrowed || runtime.cdpUrl !== undefined,
      keepDownload: this.#downloads?.keep,
      blocked$: runtime.fence?.blocked$,
    });
    this.#dialogs = new Dialogs(runtime);
    const awaitsAnswer = (tab: TabConnection): boolean => this.#dialogs.isHeldOn(pageOf(tab));
    const feed = new PageFeed(masking);
    this.feed = feed;
    for (const { password } of [contextOptions?.httpCredentials ?? []].flat()) feed.addSecret(password);
    if (memoryTokens === 0) feed.push({ type: 'memory_off' });
    const idleLoops = idleLoopsOf.get(runtime.page.context()) ?? new IdleLoops();
    idleLoopsOf.set(runtime.page.context(), idleLoops);
    this.source = new BrowserSource(this.#port, {
      watchTimers,
      idleLoops,
      awaitsAnswer,
      comparesFrames: feed.comparesFrames,
    });
    const captures$ = runtime.fence ? withGateRefusals(this.source, runtime.fence.rules) : this.source.events$;
    captures$.subscribe({ next: feed.push, error: (error: unknown) => feed.end(error) });
    this.#timing = { capMs: settleCapMs, quietMs: watchTimers ? 0 : QUIET_MS };
  }

  /** Opens the first page, and makes the checkpoint that the first step starts from. */
  async open(url: string | undefined, display: Display | undefined): Promise<void> {
    const { source, feed } = this;
    this.emulation.display = display;
    source.found$.subscribe((tab) => this.emulation.follow(tab));
    source.attached$
      .pipe(mergeMap(({ cdp }) => dismissTrappedDialogs(cdp.session)))
      .subscribe({ error: ignoreFailure });
    feed.addPasswordIn(url);
    await source.start();

    const loaded = new Subject<SourceEvent>();
    const closed = this.#closeWhenSettled(
      merge(feed.events$, loaded),
      { role: { told: false, baseline: true } },
      AbortSignal.timeout(this.#stepMs),
    );
    try {
      const context = this.context();
      if (url !== undefined) await source.unlessDialog(goto(context, urlWithValues(context, url)));
    } catch (error) {
      throw error instanceof ActionFailure ? new ActionFailure(feed.query.mask(error.message), error.code) : error;
    }
    loaded.next({
      type: 'action_ended',
      time: Date.now(),
      action: { type: 'goto' },
      result: { ok: true, message: 'done' },
    });
    await closed;
  }

  /** Before any of them is done. */
  assertAllowed(actions: readonly Action[]): void {
    if (!this.#allowsScripts && actions.some(({ type }) => type === 'script')) throw new InputError(SCRIPTS_REFUSED);
  }

  /** Resolves once the step's checkpoint has been emitted. `cancelled` ends its action, and its wait for the page. */
  async step(given: Action, performer?: Performer, cancelled?: AbortSignal, batch?: InBatch): Promise<void> {
    const { source, feed } = this;
    const placeInBatch = batch?.placeOf.bind(batch);
    const isFollowed = batch?.isFollowed ?? false;
    const action = withSecretsKnown(this, given);
    const [step, deadline] = [new AbortController(), new AbortController()];
    this.#step = step;
    const cancel = (): void => step.abort(new ActionFailure('the call was cancelled'));
    if (cancelled?.aborted) cancel();
    cancelled?.addEventListener('abort', cancel);
    let clock: NodeJS.Timeout | undefined;
    const startClock = (): void => {
      clock ??= setTimeout(() => {
        step.abort(new ActionFailure(`the action did not end within ${this.#stepMs / 1000} s`));
        deadline.abort();
      }, this.#stepMs).unref();
    };
    // The time that the caller asks for is not the page's.
    if (action.type !== 'wait' && action.type !== 'custom') startClock();
    const isTold = placeInBatch !== undefined || !isScopedLook(action);
    const role = { told: isTold, baseline: isTold };
    const errors =
      this.findsErrors || placeInBatch || action.expect?.no_errors ? new StepErrors(this, action) : undefined;
    this.errors = errors;
    const expected = action.expect ? new Expected(this, action.type, action.expect, errors) : undefined;
    const attempts = new Attempts(() => this.context(step.signal), action, batch?.kind ?? 'alone');
    const judge: Judge = (read) => attempts.judge(read) ?? expected?.judge(read);
    const idle = new IdleClick(this, action);
    // A look shows a picture only if its selector asks for one.
    const needsImage = (): boolean =>
      this.keepsImages() || (batch ? batch.isLast : isTold || action.options?.selector !== undefined);
    const closing = { role, ...idle.tellingAfter({ judge, placeInBatch }), inspect: errors?.inspect, needsImage };
    const closed = this.#closeWhenSettled(feed.events$, closing, deadline.signal, step.signal, isFollowed);
    try {
      await this.storedFindings?.done;
      await feed.layout.prepare(action, source.active);
      await source.openStep(action.type, isFollowed);
      this.#dialogs.acting = action.type !== 'custom';
      const performed = attempts
        .perform(performer ?? this.runtime.performer, () => clock?.refresh())
        .then(async (done) => {
          if (done.result.ok && !attempts.isOverdue)
            await expected?.await((signal) => this.context(signal), step.signal, this.#timing.capMs ?? DEFAULT_CAP_MS);
          return done;
        });
      // A step ends before its action only when the browser or the session has gone.
      await Promise.race([closed, performed.then((done) => feed.push({ type: 'action_ended', ...done }))]);
      startClock();
      await closed;
    } finally {
      this.#dialogs.acting = false;
      clearTimeout(clock);
      expected?.stop();
      errors?.stop();
      idle.stop();
      this.runtime.afterStep?.();
      this.runtime.fence?.closeEmptyPopups();
      if (!this.runtime.borrowed) forgetPastNavigations(this.runtime.page.context());
      cancelled?.removeEventListener('abort', cancel);
    }
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#step?.abort(new ActionFailure('the session was closed'));
    try {
      await this.storedFindings?.done;
      await this.#dialogs.stop();
      this.feed.end();
      if (this.runtime.borrowed || this.runtime.cdpUrl) await this.emulation.restore();
      await this.source.stop();
      await this.#downloads?.finish();
      if (this.runtime.borrowed) await this.#port.detach();
    } finally {
      await this.runtime.release();
    }
  }

  context(signal: AbortSignal = this.#stopped.signal): ActionContext {
    return new ActionContext(this, this.runtime.page.context(), signal, this.runtime.reach, this.runtime.fence);
  }

  get page(): Page {
    return this.source.active ? pageOf(this.source.active) : this.runtime.page;
  }

  get #stepMs(): number {
    return Math.min(STEP_MS + (this.#timing.capMs ?? DEFAULT_CAP_MS), 2 ** 31 - 1);
  }

  #closeWhenSettled(
    events$: Observable<SourceEvent>,
    closing: Pick<Attempt, 'role' | 'placeInBatch' | 'judge' | 'inspect' | 'needsImage'>,
    deadline: AbortSignal,
    hurry = deadline,
    isFollowed = false,
  ): Promise<unknown> {
    const { capMs = DEFAULT_CAP_MS } = this.#timing;
    const timing = { ...this.#timing, capMs: capMs + (isFollowed ? Math.min(2 * capMs, MAX_EXTRA_MS) : 0) };
    let isCapped = false;
    const hurried$ = new Observable<'cap'>((subscriber) => {
      const hurryUp = (): void => subscriber.next('cap');
      return hurry.aborted ? hurryUp() : fromEvent(hurry, 'abort').subscribe(hurryUp);
    });
    const ended$ = events$.pipe(filter(({ type }) => type === 'action_ended'));
    const closed = firstValueFrom(
      merge(events$.pipe(checkpointsDue(timing), endWith('over')), ended$.pipe(switchMap(() => hurried$))).pipe(
        takeWhile((reason) => reason !== 'over'),
        // The cap also holds for a reading that is under way, and for those that wait their turn.
        tap((reason) => {
          isCapped ||= reason === 'cap';
        }),
        concatMap(() => tryToClose(this, { ...closing, due: () => (isCapped ? 'cap' : 'idle'), deadline })),
        first(Boolean, false),
      ),
    );
    closed.catch(ignoreFailure);
    return closed;
  }
}
