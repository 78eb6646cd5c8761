// The little that a live source needs of a CDP connection, whichever library makes it.
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { filter, map, type Observable } from 'rxjs';
import type { Box } from '../../model/geometry.js';
import type { Blocked } from '../../model/happening.js';
import type { ImageHandle } from '../../model/image.js';
import type { Command, Turns } from '../probe/relay/protocol.js';

type Commands = ProtocolMapping.Commands;
export type CdpEvents = ProtocolMapping.Events;

export type BegunDownload = CdpEvents['Browser.downloadWillBegin'][0];

export type DownloadOutcome = { path: string; size: number } | { error: string };

export interface SeenDownload {
  filename: string;
  url: string;
  /** For one that is kept. */
  outcome?: Promise<DownloadOutcome>;
}

export interface CdpSession {
  send<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']>;
  /** Hot. Completes when the target has gone. */
  readonly events$: Observable<{ method: string; params?: unknown }>;
}

export interface ScreenFrame {
  /** A browser that is far away sends only those that are small. */
  image: ImageHandle | undefined;
  /** When it was drawn, by the browser's clock, in milliseconds since the epoch. */
  drawnAt: number | undefined;
  /** Where it differs from the frame before, in an image of this width, if the browser has compared them. */
  changed?: { width: number; boxes: Box[] };
}

/** The reply to a plain `Page.captureScreenshot` that has gone through the relay. */
export interface RelayedScreenshot {
  data: string;
  /** The same picture, decoded already. */
  image: ImageHandle;
}

export interface CastPace {
  acknowledgeAfterMs(): number;
  /** Whether the frames are worth comparing. */
  compares(): boolean;
}

/** What is better done inside a browser that is far away. Each gives nothing where the browser is near. */
export interface TabRelay {
  /** The tab's frames in few bytes. */
  cast(pace: CastPace): Promise<Observable<ScreenFrame> | undefined>;
  /** Commands that must wait for one another, in one round trip. */
  inTurn(rounds: Command[][]): Promise<Turns | undefined>;
}

export interface CdpTab {
  readonly session: CdpSession;
  /** A session for each frame that runs in another process, present or to come. */
  readonly frames$: Observable<CdpSession>;
  /** Where sessions open some time after their frames do: resolves once those on their way are in `frames$`. */
  framesOpened?(): Promise<unknown>;
  readonly relay?: TabRelay;
}

export interface CdpBrowser {
  /** Each tab, present or to come. Fails if the connection is lost. */
  readonly tabs$: Observable<CdpTab>;
  readonly downloads$: Observable<SeenDownload>;
  /** What a fence has stopped. */
  readonly blocked$?: Observable<Blocked>;
}

export function eventsOf<Name extends keyof CdpEvents>(
  session: CdpSession,
  name: Name,
): Observable<CdpEvents[Name][0]> {
  return session.events$.pipe(
    filter(({ method }) => method === name),
    map(({ params }) => params as CdpEvents[Name][0]),
  );
}
