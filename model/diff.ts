import { z } from 'zod';
import { TreePatch } from './patch.js';

export const Change = z.looseObject({
  type: z.string(),
  detail: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
  ref: z.string().optional(),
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
});
export type DomDiff = z.infer<typeof DomDiff>;
