import { z } from 'zod';
import { type Action, isScopedLook, RunnableAction } from './action.js';

export const MAX_BATCH_ACTIONS = 50;

/** Actions for one call. The call ends with its own observation, so a look has no place among them. */
export const Batch = z
  .array(
    RunnableAction.refine(({ type }) => type !== 'observe' && type !== 'custom', {
      path: ['type'],
      message: 'a batch holds only actions on the page: look after it',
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
  return isMidBatch(step) || isScopedLook(step.action);
}
