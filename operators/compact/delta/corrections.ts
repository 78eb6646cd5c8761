import type { Change } from '../../../model/diff.js';
import { differingFields, type TreeNode } from '../../../model/tree.js';
import { fieldChanges } from '../../dom-diff/field-changes.js';
import type { Step } from './entry.js';

/** The nodes that a scoped look printed and that differ from the baseline. */
export function changedInLook(named: readonly TreeNode[], { before, after }: Step): TreeNode[] {
  return after.tree.all(named.map(({ ref }) => ref)).filter((node) => {
    const former = before.tree.get(node.ref);
    return former && differingFields(former, node).length > 0;
  });
}

/** If a scoped look showed a changed field that then reverts, the diff is empty but the agent must be told. */
export function corrections(shownInLooks: Iterable<TreeNode>, changes: readonly Change[], { after }: Step): Change[] {
  return [...shownInLooks].flatMap((shown) => {
    const now = after.tree.get(shown.ref);
    const isTold = ({ field }: Change): boolean => changes.some((it) => it.ref === shown.ref && it.field === field);
    return now ? fieldChanges(shown, now).filter((change) => !isTold(change)) : [];
  });
}
