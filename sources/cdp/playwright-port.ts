import type { CDPSession, Download, Frame, Page } from 'playwright';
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
import { within } from '../live/deadline.js';
import { Underway } from '../live/underway.js';
import type { CdpBrowser, CdpSession, CdpTab } from './port.js';

/** A page under a dialog does not answer. */
const DETACH_MS = 2000;

export interface PlaywrightTab extends CdpTab {
  readonly page: Page;
}

export interface PlaywrightPort extends CdpBrowser {
  /** Ends every session, and with them the scripts that they give each new document. */
  detach(): Promise<void>;
}

type OpenSession = (target: Page | Frame) => Promise<CDPSession>;

/** The CDP port over Playwright's own connection: `first`, and every page that opens in its context from now on. */
export function playwrightPort(first: Page, whyLost?: () => string | undefined): PlaywrightPort {
  const context = first.context();
  const sessions = new Set<CDPSession>();
  const open: OpenSession = async (target) => {
    const session = await context.newCDPSession(target);
    sessions.add(session);
    return session.once('close', () => sessions.delete(session));
  };
  const pages$ = merge(from([first]), fromEvent(context, 'page') as Observable<Page>);
  const lost$ = fromEvent(context, 'close').pipe(
    map((): never => {
      const why = whyLost?.();
      throw new BrowserDeltaError(`the browser has closed or crashed${why ? ` (${why})` : ''}`);
    }),
  );
  return {
    detach: async () => void (await within(DETACH_MS, Promise.allSettled([...sessions].map((it) => it.detach())))),
    tabs$: merge(pages$.pipe(concatMap((page) => defer(() => tabOf(open, page)).pipe(catchError(() => EMPTY)))), lost$),
    downloads$: pages$.pipe(
      mergeMap((page) => fromEvent(page, 'download') as Observable<Download>),
      map((download) => ({ filename: download.suggestedFilename(), url: download.url() })),
    ),
  };
}

async function tabOf(open: OpenSession, page: Page): Promise<PlaywrightTab> {
  const session = sessionOf(await open(page));
  page.once('close', session.end);
  const opening = new Underway();
  return { page, session, frames$: frameSessions(open, page, opening), framesOpened: () => opening.ended() };
}

/** Playwright has a session only for a frame in a process of its own, and a frame may move at any navigation. */
function frameSessions(open: OpenSession, page: Page, opening: Underway): Observable<CdpSession> {
  return defer(() => {
    const attached = new Map<Frame, ReturnType<typeof sessionOf>>();
    const attach = async (frame: Frame): Promise<CdpSession[]> => {
      if (!frame.parentFrame()) return [];
      const raw = await open(frame).catch(() => undefined);
      if (raw && attached.has(frame)) await raw.detach().catch(() => {});
      if (!raw || attached.has(frame)) return [];
      const session = sessionOf(raw);
      attached.set(frame, session);
      session.events$.subscribe({ complete: () => attached.delete(frame) });
      return [session];
    };
    return merge(from(page.frames()), fromEvent(page, 'framenavigated') as Observable<Frame>).pipe(
      mergeMap((frame) => opening.track(attach(frame))),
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
