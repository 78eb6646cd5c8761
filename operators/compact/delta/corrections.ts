import type { Change } from '../../../model/diff.js';
import { differingFields, type TreeNode } from '../../../model/tree.js';
import { fieldChanges } from '../../dom-diff/field-changes.js';
import type { Step } from './entry.js';

/** Of the nodes that a scoped look named, those that it showed otherwise than the baseline has them. */
export function glimpsesOf(named: readonly TreeNode[], { before, after }: Step): TreeNode[] {
  return after.tree.all(named.map(({ ref }) => ref)).filter((node) => {
    const former = before.tree.get(node.ref);
    return former && differingFields(former, node).length > 0;
  });
}

/** A field that a scoped look showed changed, and that has changed back, differs for the agent though not in the diff. */
export function corrections(glimpses: Iterable<TreeNode>, changes: readonly Change[], { after }: Step): Change[] {
  return [...glimpses].flatMap((shown) => {
    const now = after.tree.get(shown.ref);
    const isTold = ({ field }: Change): boolean => changes.some((it) => it.ref === shown.ref && it.field === field);
    return now ? fieldChanges(shown, now).filter((change) => !isTold(change)) : [];
  });
}
