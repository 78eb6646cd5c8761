import { z } from 'zod';
import { type Action, isScopedLook, RunnableAction } from './action.js';

export const MAX_BATCH_ACTIONS = 200;

/** Actions for one call. The last step's observation tells of them all, looks included. */
export const Batch = z
  .array(
    RunnableAction.refine(({ type }) => type !== 'custom', {
      path: ['type'],
      message: 'a batch holds only actions and looks',
    }),
  )
  .min(1, 'a batch needs an action')
  .max(MAX_BATCH_ACTIONS, `a batch holds at most ${MAX_BATCH_ACTIONS} actions`);

/** Where a step stands among the actions of one call. */
export const BatchPlace = z.object({
  /** From 1. */
  position: z.number().int(),
  size: z.number().int(),
  /** Why the actions after this one were not done. Page text in it is already quoted. */
  stopped: z.string().optional(),
  /** What the page said in reply to this action, such as "Saved". A later one may take it away unseen. */
  messages: z.array(z.string()).optional(),
  /** The page or its server said something against this action. */
  refused: z.literal(true).optional(),
  /** The batch began by opening a page, so it ends with a keyframe that stands alone. */
  opens: z.literal(true).optional(),
});
export type BatchPlace = z.infer<typeof BatchPlace>;

interface Step {
  batch?: BatchPlace | undefined;
}

/** The agent is told nothing of this step: its batch goes on, and the last step tells the net change. */
export function isMidBatch({ batch }: Step): boolean {
  return batch !== undefined && batch.position < batch.size && batch.stopped === undefined;
}

/** The next step starts from the same page as this one, and reports what this one changed. */
export function leavesBaseline(step: Step & { action: Action }): boolean {
  return step.batch ? isMidBatch(step) : isScopedLook(step.action);
}
