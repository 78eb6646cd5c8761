import { filter, mergeMap, type Observable, Subscription } from 'rxjs';
import type { SourceEvent } from '../../model/event.js';
import { eventsOf } from '../cdp/port.js';
import type { CdpSocket } from '../cdp/socket.js';
import { SocketPort } from '../cdp/socket-port.js';
import { ignoreFailure, within } from '../live/deadline.js';
import { LiveSource } from '../live/live-source.js';
import type { Onlooker } from '../live/onlooker.js';
import type { TabWatch } from '../live/tab-watch.js';
import { ActionWatch } from './action-watch.js';
import { FrameLinks } from './frame-links.js';
import { Steps } from './steps.js';
import { stepsDue } from './steps-due.js';

/** A step needs a recent frame, but a page that never stops drawing should not be made to encode them all. */
const ACKNOWLEDGE_AFTER_MS = 100;
const READY_MS = 5000;
const LAST_READING_MS = 3000;

export interface WatchOptions {
  secrets?: readonly string[];
  settleCapMs?: number;
}

/** Watches a browser for as long as one socket lasts. */
export class ConnectionWatch {
  readonly source: LiveSource;
  readonly events$: Observable<SourceEvent>;
  /** Resolves when the socket is lost, and rejects for a fault of ours. */
  readonly lost: Promise<void>;
  readonly #port: SocketPort;
  readonly #steps: Steps;
  readonly #actions: ActionWatch;
  readonly #subscription = new Subscription();

  constructor(
    private readonly socket: CdpSocket,
    { secrets, settleCapMs }: WatchOptions,
    earlier: LiveSource | undefined,
  ) {
    const links = new FrameLinks();
    const onlooker: Onlooker = {
      acknowledgeAfterMs: ACKNOWLEDGE_AFTER_MS,
      onTab: (tab) => {
        if (earlier) this.#subscription.add(stopProbes(tab, earlier.world));
        this.#actions.onTab(tab);
      },
      onInput: (tab, probe, message) => {
        const linked = message.type === 'approach' ? undefined : links.pending(tab, probe);
        const tell = (): void => this.#actions.onInput(tab, probe, message);
        if (linked) this.#steps.pauseFor(linked, tell);
        else tell();
      },
      onChanges: (changes) => this.#actions.onChanges(changes),
      onFrame: (frame) => this.#actions.onFrame(frame),
    };
    this.#port = new SocketPort(socket);
    this.source = new LiveSource(this.#port, { watchTimers: false, secrets, onlooker, earlier });
    this.#subscription.add(links.follow(socket.events$, this.source.tabs));
    let fail = (_error: unknown): void => {};
    this.lost = new Promise((resolve, reject) => {
      fail = reject;
      socket.events$.subscribe({ complete: resolve });
    });
    this.lost.catch(ignoreFailure);
    const steps = new Steps(this.source, socket, fail);
    this.#steps = steps;
    this.#actions = new ActionWatch(this.source, steps);
    // The tabs that were there before we came have not opened.
    const isOld = (event: SourceEvent): boolean =>
      event.type === 'browser' && event.event.type === 'tab_opened' && steps.closedAt === undefined;
    this.events$ = this.source.events$.pipe(filter((event) => !isOld(event)));
    const due$ = steps.activity$.pipe(stepsDue({ capMs: settleCapMs }));
    this.#subscription.add(due$.pipe(mergeMap((due) => steps.closeIfAtRest(due))).subscribe({ error: fail }));
    const work$ = this.source.events$.pipe(filter(({ type }) => type === 'work'));
    this.#subscription.add(work$.subscribe(() => steps.noteLife()));
    this.#subscription.add(this.source.attached$.subscribe(() => steps.noteLife()));
  }

  /** Resolves once no input to an open tab can be missed. */
  async start(): Promise<void> {
    // A browser may have no tab yet, and then this never resolves.
    this.source.start().catch(ignoreFailure);
    await this.#port.start();
    // Replies come in order, so the probe is in place by the time of this one. A dialog would hold it up.
    const ready = this.source.tabs.map(({ cdp }) => cdp.session.send('Runtime.evaluate', { expression: '0' }));
    await within(READY_MS, Promise.allSettled(ready));
  }

  /** Closes the open step, on a last reading if the browser is still there, and leaves. */
  async stop(isConnected: boolean): Promise<void> {
    const steps = this.#steps;
    if (isConnected) await within(LAST_READING_MS, steps.closeIfAtRest('cap'));
    await steps.idle();
    this.#subscription.unsubscribe();
    this.#actions.stop();
    // A browser that quits closes its tabs first.
    if (isConnected || steps.open?.action.type !== 'close_tab') steps.closeAsKnown();
    await this.source.stop();
    await this.socket.close();
  }
}

/** The probes of a lost connection would go on reading their pages for nobody. */
function stopProbes({ cdp: { session } }: TabWatch, world: string): Subscription {
  return eventsOf(session, 'Runtime.executionContextCreated')
    .pipe(filter(({ context }) => context.name === world))
    .subscribe(({ context }) =>
      session.send('Runtime.evaluate', { expression: 'probe.stop()', contextId: context.id }).catch(ignoreFailure),
    );
}
