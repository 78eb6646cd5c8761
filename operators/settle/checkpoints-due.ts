import {
  distinctUntilChanged,
  EMPTY,
  endWith,
  filter,
  ignoreElements,
  map,
  merge,
  type Observable,
  type OperatorFunction,
  of,
  type SchedulerLike,
  scan,
  share,
  switchMap,
  takeUntil,
  timer,
} from 'rxjs';
import type { SourceEvent } from '../../model/event.js';

export interface SettleTiming {
  /** The longest that a step waits after its action. Default 5,000. */
  capMs?: number;
  /** How long the page must also have been still. Default 0; it helps only where work cannot be followed. */
  quietMs?: number;
  scheduler?: SchedulerLike;
}

/** At the cap the source must close the step, whatever is pending. */
export type CheckpointReason = 'idle' | 'cap';

interface Progress {
  waiting: boolean;
  busy: boolean;
}

function advance(progress: Progress, event: SourceEvent): Progress {
  switch (event.type) {
    case 'action_started':
    case 'checkpoint':
      return { waiting: false, busy: false };
    case 'action_ended':
      return { ...progress, waiting: true };
    case 'work':
      return { ...progress, busy: event.work.length > 0 };
    default:
      return progress;
  }
}

/**
 * Says when a step may close: each time that its work has drained after its action, and once more at the cap. A source
 * answers with a checkpoint, or with the work that it found on the way. Ends, or fails, with its input.
 */
export function checkpointsDue({
  capMs = 5000,
  quietMs = 0,
  scheduler,
}: SettleTiming = {}): OperatorFunction<SourceEvent, CheckpointReason> {
  const after = (ms: number, reason: CheckpointReason): Observable<CheckpointReason> =>
    timer(ms, scheduler).pipe(map(() => reason));
  return (events$) => {
    const progress$ = events$.pipe(
      filter(({ type }) => type !== 'frame' && type !== 'browser' && (type !== 'patch' || quietMs > 0)),
      scan(advance, { waiting: false, busy: false }),
      share(),
    );
    const drained$ = progress$.pipe(map(({ waiting, busy }) => waiting && !busy));
    const idle$ =
      quietMs > 0
        ? drained$.pipe(switchMap((drained) => (drained ? after(quietMs, 'idle') : EMPTY)))
        : drained$.pipe(
            distinctUntilChanged(),
            switchMap((drained) => (drained ? of<CheckpointReason>('idle') : EMPTY)),
          );
    const cap$ = progress$.pipe(
      map(({ waiting }) => waiting),
      distinctUntilChanged(),
      switchMap((waiting) => (waiting ? after(capMs, 'cap') : EMPTY)),
    );
    return merge(cap$, idle$).pipe(takeUntil(progress$.pipe(ignoreElements(), endWith(true))));
  };
}
