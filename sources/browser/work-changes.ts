// The work of a step that only the browser knows of: navigations, resources, new tabs and downloads.
import { merge, mergeMap, type Observable } from 'rxjs';
import { type CdpEvents, type CdpSession, eventsOf } from '../cdp/port.js';
import type { WorkChange } from './pending-work.js';

/** How long to wait for something that was announced and may never come. */
const PATIENCE_MS = { navigation: 500, frame: 1000, tab: 3000, download: 1500 };
const RESOURCES = new Set(['Script', 'Stylesheet', 'Image', 'Font']);
const SCRIPT_REQUESTS = new Set(['XHR', 'Fetch']);
const DOWNLOADED = /^(application\/(octet-stream|zip)|text\/csv)$/;

export const ended = (key: string): WorkChange => ({ type: 'end', key });

export function expected(what: keyof typeof PATIENCE_MS, detail?: string, key: string = what, delayMs = 0): WorkChange {
  return { type: 'start', key, kind: 'navigation', detail, patienceMs: PATIENCE_MS[what] + delayMs };
}

export function loading(frameId: string, detail?: string): WorkChange[] {
  return [{ type: 'start', key: frameId, kind: 'navigation', detail }, ended(`refresh ${frameId}`)];
}

/** With `scriptRequests`, fetch and XHR are followed here, because the page's own world is left alone. */
export function workChanges(session: CdpSession, scriptRequests: boolean): Observable<WorkChange> {
  const on = <Name extends keyof CdpEvents>(
    name: Name,
    toChanges: (event: CdpEvents[Name][0]) => WorkChange | WorkChange[] | false,
  ): Observable<WorkChange> => eventsOf(session, name).pipe(mergeMap((event) => [toChanges(event) || []].flat()));
  return merge(
    on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) =>
      disposition === 'currentTab'
        ? expected('navigation', url, frameId)
        : disposition !== 'download' && expected('tab', url),
    ),
    on(
      'Page.frameScheduledNavigation',
      ({ frameId, url, delay }) =>
        delay > 0 && delay <= 1 && expected('navigation', url, `refresh ${frameId}`, delay * 1000),
    ),
    on(
      'Page.frameStartedNavigating',
      ({ frameId, url, navigationType }) => !/samedocument/i.test(navigationType) && loading(frameId, url),
    ),
    on('Page.frameStartedLoading', ({ frameId }) => loading(frameId)),
    on('Page.frameStoppedLoading', ({ frameId }) => ended(frameId)),
    on('Page.navigatedWithinDocument', ({ frameId }) => ({
      type: 'end',
      key: frameId,
      onlyIf: ({ patienceMs }) => patienceMs !== undefined,
    })),
    // What the last document had started will never end.
    on(
      'Page.frameNavigated',
      ({ frame }) => !frame.parentId && { type: 'clear', except: [frame.id, 'tab', 'download'] },
    ),
    // A frame that moves to another process goes on loading there, where its probe takes over.
    on('Page.frameDetached', ({ frameId, reason }) =>
      reason === 'swap' ? expected('frame', undefined, frameId) : ended(frameId),
    ),
    on('Page.windowOpen', ({ url }) => expected('tab', url)),
    on('Network.requestWillBeSent', ({ requestId, loaderId, type = 'Other', request: { method, url } }) => {
      const isFollowed = RESOURCES.has(type) || (scriptRequests && SCRIPT_REQUESTS.has(type));
      // A worker's script has no loader, and its end is reported to the worker.
      if (!loaderId || !isFollowed || url.startsWith('data:')) return false;
      const path = type === 'Image' ? url : url.split('?')[0];
      return { type: 'start', key: requestId, kind: 'request', detail: `${method} ${url}`, path };
    }),
    on('Network.responseReceived', ({ requestId, type, response: { url, mimeType, headers } }) => {
      if (mimeType === 'text/event-stream' || mimeType.startsWith('multipart/')) return ended(requestId);
      const disposition = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-disposition')?.[1];
      const downloads = disposition?.startsWith('attachment') || DOWNLOADED.test(mimeType);
      return type === 'Document' && downloads && expected('download', url);
    }),
    on('Network.loadingFinished', ({ requestId }) => ended(requestId)),
    on('Network.loadingFailed', ({ requestId }) => ended(requestId)),
  );
}
