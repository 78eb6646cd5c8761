import { concatMap, from, lastValueFrom, map, type Observable, timer, toArray } from 'rxjs';
import type { Transition } from '../../model/transition.js';
import { fromRun } from '../../sources/run/from-run.js';

/** How long a step takes in a run that stores no times, as Python runs do not. */
const UNTIMED_STEP_MS = 1000;

/** All of a run's transitions. Load them before a marble test starts, since virtual time cannot wait for a disk. */
export function loadRun(folder: string): Promise<Transition[]> {
  return lastValueFrom(fromRun(folder).pipe(toArray()));
}

/**
 * Emits each step at the time at which it settled, counted from the start of the first, and completes with the last.
 * Inside `marbles` that time is virtual.
 */
export function playRun(steps: readonly Transition[]): Observable<Transition> {
  return from(steps).pipe(
    concatMap((step, index) => {
      const since = index === 0 ? step.times?.started : steps[index - 1]?.times?.settled;
      const wait = step.times && since !== undefined ? Math.max(0, step.times.settled - since) : UNTIMED_STEP_MS;
      return timer(wait).pipe(map(() => step));
    }),
  );
}
