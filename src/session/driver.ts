import { concatMap, first, firstValueFrom, merge, type Observable, Subject } from 'rxjs';
import { type Action, isScopedLook } from '../../model/action.js';
import { BrowserDeltaError } from '../../model/errors.js';
import type { SourceEvent } from '../../model/event.js';
import { checkpointsDue, type SettleTiming } from '../../operators/settle/index.js';
import { type PlaywrightPort, playwrightPort } from '../../sources/cdp/playwright-port.js';
import type { CheckpointRole } from '../../sources/live/checkpoints.js';
import { ignoreFailure } from '../../sources/live/deadline.js';
import { LiveSource } from '../../sources/live/live-source.js';
import type { TabWatch } from '../../sources/live/tab-watch.js';
import { goto } from '../actions/navigation.js';
import { type Performer, perform } from '../actions/perform.js';
import { withSecretsKnown } from '../actions/secret-actions.js';
import { ActionFailure, pageOf, Stage } from '../actions/stage.js';
import type { BrowserRuntime, Display } from '../browser/runtime.js';
import type { SessionOptions } from '../session-options.js';
import { Dialogs } from './dialogs.js';

/** Where timers cannot be followed, a step waits for this much stillness instead. */
const QUIET_MS = 100;

/** Does things to a browser, and has its source close each step when the work that it started is over. */
export class Driver {
  readonly source: LiveSource;
  readonly #port: PlaywrightPort;
  readonly #dialogs: Dialogs;
  readonly #timing: SettleTiming;
  readonly #stopped = new AbortController();

  constructor(
    private readonly runtime: BrowserRuntime,
    { watchTimers = true, secrets, settleCapMs }: SessionOptions,
  ) {
    this.#port = playwrightPort(runtime.page);
    this.#dialogs = new Dialogs(runtime);
    const awaitsAnswer = (tab: TabWatch): boolean => this.#dialogs.isHeldOn(pageOf(tab));
    this.source = new LiveSource(this.#port, { watchTimers, secrets, awaitsAnswer });
    this.#timing = { capMs: settleCapMs, quietMs: watchTimers ? 0 : QUIET_MS };
  }

  /** Opens the first page, and makes the checkpoint that the first step starts from. */
  async open(url: string | undefined, display: Display | undefined): Promise<void> {
    const { source } = this;
    if (display && display.deviceScaleFactor !== 1) {
      // A screenshot has the scale that its own CDP session has set.
      const metrics = { ...display.viewport, deviceScaleFactor: display.deviceScaleFactor, mobile: false };
      source.attached$.subscribe({
        next: ({ cdp }) => cdp.session.send('Emulation.setDeviceMetricsOverride', metrics).catch(ignoreFailure),
        error: ignoreFailure,
      });
    }
    await source.start();

    const loaded = new Subject<SourceEvent>();
    const closed = this.#closeWhenSettled(merge(source.events$, loaded), { told: false, baseline: true });
    try {
      if (url !== undefined) await source.unlessDialog(goto(this.stage(), url));
    } catch (error) {
      throw error instanceof ActionFailure ? new BrowserDeltaError(source.secrets.mask(error.message)) : error;
    }
    loaded.next({
      type: 'action_ended',
      time: Date.now(),
      action: { type: 'goto' },
      result: { ok: true, message: 'done' },
    });
    await closed;
  }

  /** Resolves once the step's checkpoint has been emitted. */
  async step(given: Action, performer?: Performer): Promise<void> {
    const { source } = this;
    const action = withSecretsKnown(source, given);
    const closed = this.#closeWhenSettled(source.events$, {
      told: !isScopedLook(action),
      baseline: !isScopedLook(action),
    });
    await source.beginAction(action.type);
    this.#dialogs.acting = action.type !== 'custom';
    const performed = perform(this.stage(), action, performer ?? this.runtime.performer);
    // A step ends before its action only when the browser or the session has gone.
    await Promise.race([closed, performed.then((done) => source.endAction(done.action, done.result))]);
    await closed.finally(() => {
      this.#dialogs.acting = false;
    });
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    try {
      await this.#dialogs.stop();
      await this.source.stop();
      if (this.runtime.borrowed) await this.#port.detach();
    } finally {
      await this.runtime.release();
    }
  }

  stage(): Stage {
    return new Stage(this.source, this.runtime.page.context(), this.#stopped.signal, this.runtime.reach);
  }

  #closeWhenSettled(events$: Observable<SourceEvent>, role: CheckpointRole): Promise<unknown> {
    const closed = firstValueFrom(
      events$.pipe(
        checkpointsDue(this.#timing),
        concatMap((reason) => this.source.checkpoint(role, reason === 'cap')),
        first(Boolean, false),
      ),
    );
    closed.catch(ignoreFailure);
    return closed;
  }
}
