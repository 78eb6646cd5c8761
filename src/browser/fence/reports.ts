import { map, merge, mergeMap, type Observable } from 'rxjs';
import type { Capture } from '../../../model/capture.js';
import type { Blocked } from '../../../model/happening.js';
import type { BrowserSource } from '../../../sources/browser/browser-source.js';
import { eventsOf } from '../../../sources/cdp/port.js';
import type { FenceRules } from './rules.js';

/** A page may make hundreds of requests to one origin, which are then counted in one line. */
export function blockedRequest(url: string, reason: string): Blocked {
  return { type: 'blocked', what: 'request', url: /^https?:/.test(url) ? new URL(url).origin : url, reason };
}

/** A source's events, in which what only the gate stops is told as blocked too: speculative loads and WebTransport. */
export function withGateRefusals({ events$, found$ }: BrowserSource, rules: FenceRules): Observable<Capture> {
  const refusalOf = (url: string | undefined) => url && /^https?:/.test(url) && rules.refusalOfUrl(url);
  const retold = (capture: Capture): Capture => {
    const url = capture.type === 'browser' && capture.event.type === 'network_error' ? capture.event.url : undefined;
    const reason = refusalOf(url);
    return url && reason ? { type: 'browser', event: blockedRequest(url, reason) } : capture;
  };
  const transports$ = found$.pipe(
    mergeMap(({ cdp }) => eventsOf(cdp.session, 'Network.webTransportCreated')),
    mergeMap(({ url }): Capture[] => {
      const reason = refusalOf(url);
      return reason
        ? [{ type: 'browser', event: { type: 'blocked', what: 'socket', url: new URL(url).host, reason } }]
        : [];
    }),
  );
  return merge(events$.pipe(map(retold)), transports$);
}
