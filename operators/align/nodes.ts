import { descendants, type TreeNode } from '../../model/tree.js';

/** The nodes of a tree that have one of the refs. It runs on every step, so it allocates nothing for the others. */
export function findNodes(root: TreeNode, refs: ReadonlySet<string | undefined>): Map<string, TreeNode> {
  const found = new Map<string, TreeNode>();
  const open = [root];
  for (let node = open.pop(); node; node = open.pop()) {
    if (refs.has(node.ref)) found.set(node.ref, node);
    if (node.children) for (const child of node.children) open.push(child);
  }
  return found;
}

/** The refs, and those of everything under them in the given trees. */
export function withDescendants(refs: readonly string[], ...trees: Map<string, TreeNode>[]): Set<string> {
  const roots = trees.flatMap((nodes) => refs.flatMap((ref) => nodes.get(ref) ?? []));
  return new Set([...refs, ...roots.flatMap((root) => [...descendants(root)].map(({ ref }) => ref))]);
}
