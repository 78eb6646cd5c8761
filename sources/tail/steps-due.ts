import {
  distinctUntilChanged,
  EMPTY,
  endWith,
  ignoreElements,
  map,
  merge,
  type Observable,
  type OperatorFunction,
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

/** `quiet`: if a reading finds the page still. `restless`: even if it does not. `cap`: even if work is pending. */
export type Due = 'quiet' | 'restless' | 'cap';

export interface DueTiming {
  capMs?: number;
  restlessMs?: number;
  scheduler?: SchedulerLike;
}

/** Says when a step that no input has closed may close by itself. Ends, or fails, with its input. */
export function stepsDue({
  capMs = 5000,
  restlessMs = 1500,
  scheduler,
}: DueTiming = {}): OperatorFunction<Activity, Due> {
  const after = (ms: number, due: Due): Observable<Due> => timer(ms, scheduler).pipe(map(() => due));
  return (input$) => {
    const activity$ = input$.pipe(share());
    const quiet$ = activity$.pipe(switchMap((now) => (now && !now.busy ? after(now.quietMs, 'quiet') : EMPTY)));
    const restless$ = activity$.pipe(
      distinctUntilChanged((was, now) => was?.inputs === now?.inputs && was?.busy === now?.busy),
      switchMap((now) => (now && !now.busy ? after(restlessMs, 'restless') : EMPTY)),
    );
    const cap$ = activity$.pipe(
      distinctUntilChanged((was, now) => was?.inputs === now?.inputs),
      switchMap((now) => (now ? after(capMs, 'cap') : EMPTY)),
    );
    return merge(quiet$, restless$, cap$).pipe(takeUntil(activity$.pipe(ignoreElements(), endWith(true))));
  };
}
