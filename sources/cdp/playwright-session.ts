import type { EventEmitter } from 'node:events';
import type { CDPSession } from 'playwright';
import { Subject } from 'rxjs';
import type { CdpSession } from './port.js';

export interface PlaywrightSession extends CdpSession {
  /** Completes `events$`. */
  end(): void;
  detach(): Promise<void>;
}

/** Before 1.59 Playwright has no event for "any event", and none for the end of a session: its owner must call `end`. */
export function sessionOf(raw: CDPSession): PlaywrightSession {
  const events$ = new Subject<{ method: string; params?: unknown }>();
  const end = (): void => events$.complete();
  const emitter = raw as unknown as EventEmitter;
  const emit = emitter.emit.bind(raw);
  emitter.emit = (method: string, params?: unknown): boolean => {
    if (method.includes('.')) events$.next({ method, params });
    if (method === 'close') end();
    return emit(method, params);
  };
  const send = raw.send.bind(raw) as (method: string, params?: unknown) => Promise<never>;
  return { events$, end, detach: () => raw.detach(), send: (method, ...params) => send(method, params[0]) };
}
