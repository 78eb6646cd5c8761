import { Observable } from 'rxjs';
import type { SourceEvent } from '../../model/event.js';
import { Endpoint } from '../../sources/cdp/endpoint.js';
import { prepareCaptureFolder } from '../live/capture-log.js';
import type { MaskingOptions } from '../session/masking.js';
import type { SessionOptions } from '../session-options.js';

/**
 * The events of a browser that someone else drives, as `bd-flow tail` sees them. `cdp` is a port, or an http, https, ws
 * or wss URL. Each subscription attaches, and unsubscribing detaches. It completes when the browser has gone for good,
 * and fails if it cannot attach.
 */
export function fromBrowser(
  cdp: string | number,
  options: MaskingOptions & Pick<SessionOptions, 'settleCapMs'> = {},
): Observable<SourceEvent> {
  const endpoint = new Endpoint(cdp);
  return new Observable((subscriber) => {
    const left = new AbortController();
    const { signal } = left;
    const watch = async (): Promise<void> => {
      // Readers of saved runs import this entry point too, and need none of the live code.
      const { watchBrowser } = await import('./watch-browser.js');
      prepareCaptureFolder({});
      const onEvent = (event: SourceEvent): void => subscriber.next(event);
      if (!signal.aborted) await watchBrowser(endpoint, { ...options, signal, onEvent, onStatus() {} });
    };
    watch().then(
      () => subscriber.complete(),
      (error: unknown) => subscriber.error(error),
    );
    return () => left.abort();
  });
}
