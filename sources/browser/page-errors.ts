import type { Protocol } from 'devtools-protocol';
import { defer, EMPTY, filter, map, merge, mergeMap, type Observable, of } from 'rxjs';
import type { BrowserEvent } from '../../model/happening.js';
import { type CdpSession, eventsOf } from '../cdp/port.js';

const MAX_OPEN_REQUESTS = 5000;

/** A target's console errors, uncaught exceptions and failed requests. */
export function pageErrors(session: CdpSession): Observable<BrowserEvent> {
  const logged$ = eventsOf(session, 'Runtime.consoleAPICalled').pipe(
    filter(({ type }) => type === 'error' || type === 'assert'),
    map(({ args }): BrowserEvent => ({ type: 'console_error', message: consoleText(args) })),
  );
  const uncaught$ = eventsOf(session, 'Runtime.exceptionThrown').pipe(
    map(
      ({ exceptionDetails: { exception, text } }): BrowserEvent => ({
        type: 'console_error',
        message: exception ? describe(exception) : text,
        uncaught: true,
      }),
    ),
  );
  return merge(logged$, uncaught$, failedRequests(session));
}

function failedRequests(session: CdpSession): Observable<BrowserEvent> {
  return defer(() => {
    const open = new Map<string, { method: string; url: string }>();
    const failure = (
      requestId: string,
      why: { status: number } | { reason: string } | undefined,
    ): Observable<BrowserEvent> => {
      const request = open.get(requestId);
      open.delete(requestId);
      return request && why ? of({ type: 'network_error', ...request, ...why }) : EMPTY;
    };
    return merge(
      eventsOf(session, 'Network.requestWillBeSent').pipe(
        mergeMap(({ requestId, request: { method, url }, type, initiator }) => {
          // The browser asks for a favicon by itself.
          const unasked = type === 'Other' && initiator.type === 'other';
          if (!unasked && type !== 'Preflight' && !url.startsWith('data:')) open.set(requestId, { method, url });
          if (open.size > MAX_OPEN_REQUESTS) open.delete(open.keys().next().value as string);
          return EMPTY;
        }),
      ),
      eventsOf(session, 'Network.responseReceived').pipe(
        mergeMap(({ requestId, response: { status } }) => (status >= 400 ? failure(requestId, { status }) : EMPTY)),
      ),
      eventsOf(session, 'Network.loadingFinished').pipe(mergeMap(({ requestId }) => failure(requestId, undefined))),
      eventsOf(session, 'Network.loadingFailed').pipe(
        mergeMap(({ requestId, canceled, errorText, blockedReason, corsErrorStatus }) =>
          failure(
            requestId,
            canceled ? undefined : { reason: corsErrorStatus ? 'CORS' : (blockedReason ?? errorText) },
          ),
        ),
      ),
    );
  });
}

function consoleText([first, ...rest]: Protocol.Runtime.RemoteObject[]): string {
  if (!first) return '';
  const fill = (directive: string): string => {
    const argument = rest.shift();
    return !argument ? directive : directive === '%c' ? '' : describe(argument);
  };
  const head = first.type === 'string' ? describe(first).replace(/%[sdifoOc]/g, fill) : describe(first);
  return [head, ...rest.map(describe)].join(' ');
}

function describe({ value, description, subtype, preview, type }: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (subtype === 'error') return description?.split(/\n\s+at /)[0] ?? 'Error';
  if (preview && !subtype)
    return `{${preview.properties.map((property) => `${property.name}: ${property.value}`).join(', ')}}`;
  return description ?? type;
}
