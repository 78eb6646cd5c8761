import type { BrowserContext, CDPSession, Download, Frame, Page } from 'playwright';
import {
  catchError,
  concatMap,
  defer,
  EMPTY,
  from,
  fromEvent,
  map,
  merge,
  mergeMap,
  type Observable,
  Subject,
} from 'rxjs';
import { BrowserDeltaError } from '../../model/errors.js';
import type { CdpBrowser, CdpSession, CdpTab } from './port.js';

export interface PlaywrightTab extends CdpTab {
  readonly page: Page;
}

/** The CDP port over Playwright's own connection: `first`, and every page that opens in its context from now on. */
export function playwrightPort(first: Page): CdpBrowser {
  const context = first.context();
  const pages$ = merge(from([first]), fromEvent(context, 'page') as Observable<Page>);
  const lost$ = fromEvent(context, 'close').pipe(
    map((): never => {
      throw new BrowserDeltaError('the browser has closed or crashed');
    }),
  );
  return {
    tabs$: merge(
      pages$.pipe(concatMap((page) => defer(() => tabOf(context, page)).pipe(catchError(() => EMPTY)))),
      lost$,
    ),
    downloads$: pages$.pipe(
      mergeMap((page) => fromEvent(page, 'download') as Observable<Download>),
      map((download) => ({ filename: download.suggestedFilename(), url: download.url() })),
    ),
  };
}

async function tabOf(context: BrowserContext, page: Page): Promise<PlaywrightTab> {
  const session = sessionOf(await context.newCDPSession(page));
  page.once('close', session.end);
  return { page, session, frames$: frameSessions(context, page) };
}

/** Playwright has a session only for a frame in a process of its own, and a frame may move at any navigation. */
function frameSessions(context: BrowserContext, page: Page): Observable<CdpSession> {
  return defer(() => {
    const attached = new Map<Frame, ReturnType<typeof sessionOf>>();
    const attach = async (frame: Frame): Promise<CdpSession[]> => {
      if (!frame.parentFrame()) return [];
      const raw = await context.newCDPSession(frame).catch(() => undefined);
      if (raw && attached.has(frame)) await raw.detach().catch(() => {});
      if (!raw || attached.has(frame)) return [];
      const session = sessionOf(raw);
      attached.set(frame, session);
      session.events$.subscribe({ complete: () => attached.delete(frame) });
      return [session];
    };
    return merge(from(page.frames()), fromEvent(page, 'framenavigated') as Observable<Frame>).pipe(
      mergeMap(attach),
      mergeMap((sessions) => sessions),
    );
  });
}

function sessionOf(raw: CDPSession): CdpSession & { end(): void } {
  const events$ = new Subject<{ method: string; params?: unknown }>();
  const end = (): void => events$.complete();
  raw.on('event', (event) => events$.next(event));
  raw.on('close', end);
  const send = raw.send.bind(raw) as (method: string, params?: unknown) => Promise<never>;
  return { events$, end, send: (method, ...params) => send(method, params[0]) };
}
