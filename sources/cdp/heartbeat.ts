import {
  defer,
  exhaustMap,
  ignoreElements,
  interval,
  type Observable,
  type ObservableInput,
  type SchedulerLike,
  timeout,
} from 'rxjs';

export interface HeartbeatTiming {
  everyMs?: number;
  patienceMs?: number;
  scheduler?: SchedulerLike;
}

/**
 * Pings for as long as there is a subscriber, since hosted browsers and proxies close a socket that says nothing.
 * Emits nothing, and fails when a ping fails or goes unanswered, which is the only sign of a socket that died silently.
 */
export function heartbeat(
  ping: () => ObservableInput<unknown>,
  { everyMs = 15_000, patienceMs = 30_000, scheduler }: HeartbeatTiming = {},
): Observable<never> {
  return interval(everyMs, scheduler).pipe(
    exhaustMap(() => defer(ping).pipe(timeout({ first: patienceMs, scheduler }))),
    ignoreElements(),
  );
}
