import { distinctUntilChanged, filter, map, type OperatorFunction, pipe, type SchedulerLike, scan } from 'rxjs';
import type { SourceEvent } from '../../model/event.js';
import { stepsDue } from './steps-due.js';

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
  quietMs = 0,
  ...timing
}: SettleTiming = {}): OperatorFunction<SourceEvent, CheckpointReason> {
  return pipe(
    filter(({ type }) => type !== 'frame' && type !== 'browser' && (type !== 'patch' || quietMs > 0)),
    scan(advance, { waiting: false, busy: false }),
    distinctUntilChanged((was, now) => quietMs === 0 && was.waiting === now.waiting && was.busy === now.busy),
    map(({ waiting, busy }) => (waiting ? { inputs: 0, busy, quietMs } : undefined)),
    stepsDue({ ...timing, restlessMs: 0 }),
    map((due) => (due === 'cap' ? due : 'idle')),
  );
}
