import { z } from 'zod';
import { Action, ActionResult } from './action.js';
import { BrowserEvent, NoiseMark, Transient, Work } from './happening.js';
import { ImageHandle } from './image.js';
import { Snapshot } from './state.js';
import { NodeFields } from './tree.js';

/** What a live source emits, in order. `time` is in milliseconds since the epoch. Secrets are already masked. */
export const SourceEvent = z.intersection(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('action_started'), action_type: Action.shape.type }),
    /** The action comes here, and not at its start, because only now is it known whether its text is a secret. */
    z.object({ type: z.literal('action_ended'), action: Action, result: ActionResult }),
    /** All that the open step is waiting for; empty when it is done. */
    z.object({ type: z.literal('work'), work: z.array(Work) }),
    /** A probe's patch. The ids are the probe's own within `document`; refs are given out at checkpoints. */
    z.object({
      type: z.literal('patch'),
      document: z.string(),
      nodes: z.array(z.object({ id: z.string(), fields: NodeFields, children: z.array(z.string()).optional() })),
      removed: z.array(z.string()),
    }),
    /** A screencast frame. It comes without its image once the session knows a secret, which it might show. */
    z.object({ type: z.literal('frame'), image: ImageHandle.optional() }),
    z.object({ type: z.literal('browser'), event: BrowserEvent }),
    /** The page after a flush of every probe, with an image that is no older. */
    z.object({
      type: z.literal('checkpoint'),
      snapshot: Snapshot,
      gone: z.array(Transient).optional(),
      noise: z.array(NoiseMark).optional(),
      /** Why the step has failed, whatever became of its action: the tab has crashed, or the browser is silent. */
      error: z.string().optional(),
    }),
  ]),
  z.object({ time: z.number() }),
);
export type SourceEvent = z.infer<typeof SourceEvent>;
