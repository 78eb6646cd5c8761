import type { Action, ActionResult } from '../../model/action.js';
import type { SourceEvent } from '../../model/event.js';
import type { BrowserEvent, Work } from '../../model/happening.js';
import type { ImageHandle } from '../../model/image.js';
import type { PageState, Snapshot } from '../../model/state.js';
import { resultOf, snapshotOf } from './steps.js';

/** What a live source emits. Each has `time: 0`, since in a marble test its place in the diagram is its time. */
export const events = {
  actionStarted: ({ type }: Action): SourceEvent => ({ type: 'action_started', action_type: type, time: 0 }),
  actionEnded: (action: Action, result?: Partial<ActionResult>): SourceEvent => ({
    type: 'action_ended',
    action,
    result: resultOf(result),
    time: 0,
  }),
  /** All that the step is waiting for. With no arguments, it is waiting no longer. */
  work: (...work: Work[]): SourceEvent => ({ type: 'work', work, time: 0 }),
  frame: (image?: ImageHandle): SourceEvent => ({ type: 'frame', ...(image && { image }), time: 0 }),
  browser: (event: BrowserEvent): SourceEvent => ({ type: 'browser', event, time: 0 }),
  checkpoint: (page: PageState | Snapshot): SourceEvent => ({
    type: 'checkpoint',
    snapshot: snapshotOf(page),
    time: 0,
  }),
};
