import { z } from 'zod';
import { NodeFields } from './tree.js';

/** `set` gives a new node its fields, or replaces an old node's. `splice` edits a node's list of children. */
export const PatchEntry = z.discriminatedUnion('op', [
  z.object({ op: z.literal('set'), ref: z.string(), fields: NodeFields }),
  z.object({
    op: z.literal('splice'),
    ref: z.string(),
    start: z.number().int(),
    remove: z.number().int(),
    insert: z.array(z.string()),
  }),
]);
export type PatchEntry = z.infer<typeof PatchEntry>;

/** The whole difference between two trees. Nodes that `root` no longer reaches are gone. */
export const TreePatch = z.object({ root: z.string(), entries: z.array(PatchEntry) });
export type TreePatch = z.infer<typeof TreePatch>;
