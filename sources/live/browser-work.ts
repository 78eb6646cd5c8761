import { merge, type Observable, tap } from 'rxjs';
import type { Work } from '../../model/happening.js';
import { type CdpSession, eventsOf } from '../cdp/port.js';

/** How long to wait for something that was announced and may never come. */
const PATIENCE_MS = { navigation: 500, frame: 1000, tab: 3000, download: 1500 };
const RESOURCES = new Set(['Script', 'Stylesheet', 'Image', 'Font']);
const SCRIPT_REQUESTS = new Set(['XHR', 'Fetch']);
const MOST_POLLED_PATHS = 200;

export type Expected = keyof typeof PATIENCE_MS;

/** The work of a step that only the browser knows of: navigations, resources, new tabs and downloads. */
export class BrowserWork {
  /** Whether a step is open, so that what starts now is its work. */
  inStep = true;
  readonly #open = new Map<string, { work: Work; timer?: NodeJS.Timeout }>();
  /** What has been requested between steps, and so is not an action's doing. */
  readonly #polled = new Set<string>();

  /** With `scriptRequests`, fetch and XHR are followed here, because the page's own world is left alone. */
  constructor(
    private readonly scriptRequests: boolean,
    private readonly onChange: () => void,
  ) {}

  get list(): Work[] {
    return Array.from(this.#open.values(), ({ work }) => work);
  }

  clear(): void {
    for (const key of this.#open.keys()) this.#remove(key);
  }

  expect(what: Expected, key: string, detail: string): void {
    this.#start(key, { kind: 'navigation', detail }, PATIENCE_MS[what]);
  }

  end(key: string): void {
    if (this.#remove(key)) this.onChange();
  }

  follow(session: CdpSession): Observable<unknown> {
    return merge(this.#navigations(session), this.#requests(session));
  }

  #navigations(session: CdpSession): Observable<unknown> {
    const on = <Name extends Parameters<typeof eventsOf>[1]>(name: Name) => eventsOf(session, name);
    const detailOf = (frameId: string): string => this.#open.get(frameId)?.work.detail ?? 'a page';
    return merge(
      on('Page.frameRequestedNavigation').pipe(
        tap(({ frameId, url, disposition }) => {
          if (disposition === 'currentTab') this.expect('navigation', frameId, url);
          else if (disposition !== 'download') this.expect('tab', 'tab', url);
        }),
      ),
      on('Page.frameScheduledNavigation').pipe(
        tap(
          ({ frameId, url, delay }) =>
            delay > 0 &&
            delay <= 1 &&
            this.#start(
              `refresh ${frameId}`,
              { kind: 'navigation', detail: url },
              delay * 1000 + PATIENCE_MS.navigation,
            ),
        ),
      ),
      on('Page.frameStartedNavigating').pipe(
        tap(
          ({ frameId, url, navigationType }) =>
            !/samedocument/i.test(navigationType) && this.startLoading(frameId, url),
        ),
      ),
      on('Page.frameStartedLoading').pipe(tap(({ frameId }) => this.startLoading(frameId, detailOf(frameId)))),
      on('Page.frameStoppedLoading').pipe(tap(({ frameId }) => this.end(frameId))),
      on('Page.navigatedWithinDocument').pipe(
        tap(({ frameId }) => this.#open.get(frameId)?.timer && this.end(frameId)),
      ),
      on('Page.frameNavigated').pipe(tap(({ frame }) => !frame.parentId && this.#keepOnly(frame.id))),
      // A frame that moves to another process goes on loading there, where its probe takes over.
      on('Page.frameDetached').pipe(
        tap(({ frameId, reason }) =>
          reason === 'swap' ? this.expect('frame', frameId, detailOf(frameId)) : this.end(frameId),
        ),
      ),
      on('Page.windowOpen').pipe(tap(({ url }) => this.expect('tab', 'tab', url))),
    );
  }

  #requests(session: CdpSession): Observable<unknown> {
    return merge(
      eventsOf(session, 'Network.requestWillBeSent').pipe(
        tap(({ requestId, loaderId, type = 'Other', request: { method, url } }) => {
          // A worker's script has no loader, and its end is reported to the worker.
          if (!loaderId || !(RESOURCES.has(type) || (this.scriptRequests && SCRIPT_REQUESTS.has(type)))) return;
          const path = type === 'Image' ? url : (url.split('?')[0] ?? url);
          if (this.#polled.size > MOST_POLLED_PATHS) this.#polled.clear();
          if (!this.inStep) this.#polled.add(path);
          else if (!this.#polled.has(path) && !url.startsWith('data:'))
            this.#start(requestId, { kind: 'request', detail: `${method} ${url}` });
        }),
      ),
      eventsOf(session, 'Network.responseReceived').pipe(
        tap(({ requestId, type, response: { url, mimeType, headers } }) => {
          if (mimeType === 'text/event-stream' || mimeType.startsWith('multipart/')) this.end(requestId);
          const disposition = Object.entries(headers).find(
            ([name]) => name.toLowerCase() === 'content-disposition',
          )?.[1];
          const downloads =
            disposition?.startsWith('attachment') || /^(application\/(octet-stream|zip)|text\/csv)$/.test(mimeType);
          if (type === 'Document' && downloads) this.expect('download', 'download', url);
        }),
      ),
      merge(eventsOf(session, 'Network.loadingFinished'), eventsOf(session, 'Network.loadingFailed')).pipe(
        tap(({ requestId }) => this.end(requestId)),
      ),
    );
  }

  startLoading(frameId: string, url: string): void {
    this.#start(frameId, { kind: 'navigation', detail: url });
    this.end(`refresh ${frameId}`);
  }

  /** What the last document had started will never end. */
  #keepOnly(frameId: string): void {
    for (const key of this.#open.keys()) if (key !== frameId && key !== 'tab' && key !== 'download') this.end(key);
  }

  #start(key: string, work: Work, patienceMs?: number): void {
    if (!this.inStep) return;
    this.#remove(key);
    this.#open.set(key, {
      work,
      timer: patienceMs === undefined ? undefined : setTimeout(() => this.end(key), patienceMs).unref(),
    });
    this.onChange();
  }

  #remove(key: string): boolean {
    clearTimeout(this.#open.get(key)?.timer);
    return this.#open.delete(key);
  }
}
