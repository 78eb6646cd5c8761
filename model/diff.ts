import { z } from 'zod';
import { TreePatch } from './patch.js';

/** One fact about a step. `compact` prints the `detail` of a type that it does not know. */
export const Change = z.looseObject({
  type: z.string(),
  detail: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
  /** The node, or the first of `refs`. What was removed has its ref from the state before. */
  ref: z.string().optional(),
  /** The siblings that came, went or moved together, each with all that it holds. */
  refs: z.array(z.string()).optional(),
  /** The node, in the state after, among whose children that happened. */
  within: z.string().optional(),
  /** The node's field that went from `before` to `after`. */
  field: z.string().optional(),
});
export type Change = z.infer<typeof Change>;

/** What `dom-diff` adds to a transition. */
export const DomDiff = z.looseObject({
  changes: z.array(Change),
  patch: TreePatch,
  /**
   * The refs in either state's layout that `changes` accounts for: every node that was added, removed or moved, or
   * whose own fields changed.
   */
  touched: z.array(z.string()),
  /** Old ref to new ref, where the same content came back as another node. That is no change to the page. */
  successors: z.record(z.string(), z.string()).optional(),
});
export type DomDiff = z.infer<typeof DomDiff>;
