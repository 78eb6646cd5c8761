import { concatMap, type OperatorFunction } from 'rxjs';
import type { RunComparison } from '../../model/comparison.js';
import type { Transition } from '../../model/transition.js';
import { accountOf, type CompareOptions } from '../diff-runs/index.js';
import { type Replayable, Replayer } from './replayer.js';
import { scriptOf } from './script.js';

export type { Replayable } from './replayer.js';

export interface ReplayOptions extends CompareOptions {
  /** Another deployment: its origin, or the page there that stands for the recording's first. */
  url?: string;
  /** The names of the secrets that the session has. */
  secretNames?: readonly string[];
  /** How long a page that differs is given to catch up. Default as long as it had in the recording, from 2 to 30 s. */
  timeoutMs?: number;
}

/**
 * Does the actions of its input again in `session`, which must be on the page that they start from, and compares each
 * step as `diffRuns` does. It stops at the first step that differs, and before one whose target is in doubt.
 *
 * It reads all of its input first, and fails with an `InputError` before anything is done if a step cannot be repeated
 * or a secret is not among `secretNames`. It emits one comparison, and leaves the session open.
 */
export function replay(session: Replayable, options: ReplayOptions = {}): OperatorFunction<Transition, RunComparison> {
  return (transitions) =>
    accountOf(transitions, options).pipe(
      concatMap((recording) => new Replayer(recording, scriptOf(recording, options), session, options).run()),
    );
}
