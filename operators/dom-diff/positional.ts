import { groupBy } from '../../model/sequence.js';
import { descendants, foldTree, type TreeNode } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';
import { fingerprint } from './fingerprint.js';
import { type TreeChanges, treeChanges } from './tree-changes.js';

/** Keeps the ref of a node that went apart from the same ref in the state after. */
const GONE = 'gone:';

/** From the strictest test of being the same node to the loosest. */
const MATCH_KEYS = [fingerprint, (node: TreeNode): string => `${node.role} ${node.name}`];

/** The changes between two trees whose refs are only positions, so that nodes are matched by their content. */
export function positionalChanges(before: TreeNode, after: TreeIndex): TreeChanges {
  const refs = matchByContent(before, after.root);
  const relabelled = foldTree<TreeNode>((node, children) => ({
    ...node,
    ref: refs.get(node) ?? GONE + node.ref,
    ...(node.children && { children }),
  }))(before);
  const { changes } = treeChanges({ before: new TreeIndex(relabelled), after }, new Set());
  const restored = (ref: string): string => ref.replace(GONE, '');
  return {
    changes: changes.map((change) =>
      change.ref && change.refs ? { ...change, ref: restored(change.ref), refs: change.refs.map(restored) } : change,
    ),
    successors: {},
  };
}

/** For each node of `before` that is still there, its ref in `after`. Equal nodes pair off in order. */
export function matchByContent(before: TreeNode, after: TreeNode): Map<TreeNode, string> {
  const refs = new Map([[before, after.ref]]);
  const unmatched = new Set([...descendants(after)].slice(1).reverse());
  for (const keyOf of MATCH_KEYS) {
    const candidates = groupBy(unmatched, keyOf);
    for (const node of descendants(before)) {
      const match = refs.has(node) ? undefined : candidates.get(keyOf(node))?.pop();
      if (!match) continue;
      refs.set(node, match.ref);
      unmatched.delete(match);
    }
  }
  return refs;
}
