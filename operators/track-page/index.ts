import { defer, filter, map, type OperatorFunction } from 'rxjs';
import type { CaptureEvent } from '../../model/capture.js';
import type { SourceEvent } from '../../model/event.js';
import { PageTracker } from './tracker.js';

export type { PageQuery } from './query.js';
export { PageTracker };

/**
 * Folds capture events into source events: keeps the tree, gives out refs, masks secrets, and finds noise and what came
 * and went. It emits at once, reads no clock, and passes on completion and errors.
 */
export function trackPage(): OperatorFunction<CaptureEvent, SourceEvent> {
  return (captured$) =>
    defer(() => {
      const tracker = new PageTracker();
      return captured$.pipe(
        map((event) => tracker.take(event)),
        filter((event) => event !== undefined),
      );
    });
}
