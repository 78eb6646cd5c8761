import { setTimeout as sleep } from 'node:timers/promises';
import {
  defer,
  distinctUntilChanged,
  EMPTY,
  exhaustMap,
  finalize,
  map,
  type Observable,
  of,
  switchMap,
  timer,
} from 'rxjs';
import { changedPlaces, inViewport } from '../../imaging/changed-places.js';
import { zoomedOut } from '../../imaging/zoom-out.js';
import { messageOf } from '../../model/errors.js';
import type { Box, Size } from '../../model/geometry.js';
import type { ImageHandle } from '../../model/image.js';
import {
  type CastPace,
  type CdpSession,
  type CdpTab,
  eventsOf,
  type RelayedScreenshot,
  type ScreenFrame,
} from '../cdp/port.js';
import { ignoreFailure } from './deadline.js';

/** Chromium sends no more frames while a few are unacknowledged, so a late answer bounds the cost of a busy page. */
export const ACKNOWLEDGE_AFTER_MS = { watchingInput: 100, watchingPictures: 600, otherwise: 4000 };

/** A script's next action follows sooner than this, and would only be slowed by the frame that every start sends. */
const REST_MS = 100;

/** A tab's frames, through the relay if the browser is far away. */
export function framesOf({ session, relay }: CdpTab, pace: CastPace): Observable<ScreenFrame> {
  const whole$ = screencast(session, pace.acknowledgeAfterMs);
  return relay
    ? defer(() => relay.cast(pace).catch(ignoreFailure)).pipe(switchMap((relayed$) => relayed$ ?? whole$))
    : whole$;
}

/** A tab's frames as lossless PNG, for as long as there is a subscriber. A still page sends none. */
export function screencast(session: CdpSession, acknowledgeAfterMs: () => number): Observable<ScreenFrame> {
  return defer(() => {
    // Without `sendLastFrame`, the frame that ends a change is lost if it is drawn while others are unacknowledged.
    session.send('Page.startScreencast', { format: 'png', sendLastFrame: true }).catch(ignoreFailure);
    return eventsOf(session, 'Page.screencastFrame').pipe(
      map(({ data, sessionId, metadata: { timestamp } }) => {
        setTimeout(
          () => session.send('Page.screencastFrameAck', { sessionId }).catch(ignoreFailure),
          acknowledgeAfterMs(),
        ).unref();
        return { image: { base64: data }, drawnAt: timestamp === undefined ? undefined : timestamp * 1000 };
      }),
      finalize(() => session.send('Page.stopScreencast').catch(ignoreFailure)),
    );
  });
}

/** The frames between actions. During one, encoding them would only hold up the page and the step's own screenshot. */
export function whileAtRest<Frame>(resting$: Observable<boolean>, frames$: Observable<Frame>): Observable<Frame> {
  return resting$.pipe(
    distinctUntilChanged(),
    switchMap((resting) => (resting ? timer(REST_MS).pipe(switchMap(() => frames$)) : EMPTY)),
  );
}

/** Where each frame differs from the one before it. Frames that come during a comparison are passed over. */
export function frameChanges(frames$: Observable<ScreenFrame>, viewport: () => Size | undefined): Observable<Box[]> {
  return defer(() => {
    let last: ImageHandle | undefined;
    return frames$.pipe(
      exhaustMap(({ image, changed }) => {
        const [before, size] = [last, viewport()];
        if (changed) return size ? of(inViewport(changed.boxes, changed.width, size)) : EMPTY;
        last = size && image;
        return before && image && size ? changedPlaces(before, image, size).catch(() => []) : EMPTY;
      }),
    );
  });
}

const MAX_CAPTURES = 5;
const RECAPTURE_MS = 50;

/** Of the layout viewport, in which all boxes are measured. A phone, or a pinch, may show only a part of that. */
export async function screenshot(session: CdpSession): Promise<ImageHandle> {
  const [reply, metrics] = await Promise.all([capture(session), session.send('Page.getLayoutMetrics')]);
  const image = reply.image ?? { base64: reply.data };
  const { cssVisualViewport: shown, cssLayoutViewport: whole } = metrics;
  if (whole.clientWidth - shown.clientWidth <= 1) return image;
  const part = { x: shown.offsetX, y: shown.offsetY, width: shown.clientWidth, height: shown.clientHeight };
  return zoomedOut(image, part, { width: whole.clientWidth, height: whole.clientHeight });
}

/** On a busy machine, Chromium may refuse a page that has only just loaded. */
async function capture(session: CdpSession): Promise<{ data: string } & Partial<RelayedScreenshot>> {
  for (let tries = 1; ; tries++) {
    try {
      return await session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true });
    } catch (error) {
      if (tries === MAX_CAPTURES || !messageOf(error).includes('Unable to capture screenshot')) throw error;
      await sleep(RECAPTURE_MS);
    }
  }
}
