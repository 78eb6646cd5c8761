import { z } from 'zod';
import { RunnableAction } from './action.js';

/** A page and what to do on it. */
export const Task = z.looseObject({
  /** The default run id. Without one, the task's file name is used. */
  id: z.string().min(1).nullish(),
  goal: z.string().nullish(),
  /** A URL, or a file relative to the task file or the working folder. */
  start_url: z.string().min(1),
  actions: z.array(RunnableAction),
  success_hint: z.string().nullish(),
});
export type Task = z.infer<typeof Task>;
