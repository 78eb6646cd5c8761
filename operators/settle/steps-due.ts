import {
  distinctUntilChanged,
  EMPTY,
  endWith,
  ignoreElements,
  map,
  merge,
  type Observable,
  type OperatorFunction,
  of,
  type SchedulerLike,
  share,
  switchMap,
  takeUntil,
  timer,
} from 'rxjs';

/** How the open step stands, given at each sign of life. Nothing, when no step is open. */
export type Activity =
  | {
      /** Goes up with each input. */
      inputs: number;
      /** A navigation, a request or an animation is under way. */
      busy: boolean;
      quietMs: number;
    }
  | undefined;

/**
 * `idle`: its work has drained, and no stillness is asked for. `quiet`: if a reading finds the page still. `restless`:
 * even if it does not. `cap`: even if work is pending.
 */
export type Due = 'idle' | 'quiet' | 'restless' | 'cap';

export interface DueTiming {
  capMs?: number;
  /** How long a page that has no work but is never still is waited for. Default 1,500; 0 for as long as the cap. */
  restlessMs?: number;
  scheduler?: SchedulerLike;
}

/** Says when a step may close. Ends, or fails, with its input. */
export function stepsDue({
  capMs = 5000,
  restlessMs = 1500,
  scheduler,
}: DueTiming = {}): OperatorFunction<Activity, Due> {
  const after = (ms: number, due: Due): Observable<Due> => timer(ms, scheduler).pipe(map(() => due));
  const whenStill = (ms: number): Observable<Due> => (ms > 0 ? after(ms, 'quiet') : of('idle'));
  return (input$) => {
    const activity$ = input$.pipe(share());
    const quiet$ = activity$.pipe(switchMap((now) => (now && !now.busy ? whenStill(now.quietMs) : EMPTY)));
    const restless$ = activity$.pipe(
      distinctUntilChanged((was, now) => was?.inputs === now?.inputs && was?.busy === now?.busy),
      switchMap((now) => (now && !now.busy && restlessMs > 0 ? after(restlessMs, 'restless') : EMPTY)),
    );
    const cap$ = activity$.pipe(
      distinctUntilChanged((was, now) => was?.inputs === now?.inputs),
      switchMap((now) => (now ? after(capMs, 'cap') : EMPTY)),
    );
    return merge(cap$, quiet$, restless$).pipe(takeUntil(activity$.pipe(ignoreElements(), endWith(true))));
  };
}
