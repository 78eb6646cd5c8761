import { isTextRef } from '../../model/ref.js';
import type { PageState } from '../../model/state.js';
import type { TreeNode } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';

/** A state made ready for printing. */
export interface Scene {
  state: PageState;
  tree: TreeIndex;
  /** The refs of the nodes that are on screen, wholly or in part. */
  inView: ReadonlySet<string>;
}

export function sceneOf(state: PageState, tree = new TreeIndex(state.tree)): Scene {
  return { state, tree, inView: tree.withAncestors(state.layout.flatMap(({ ref }) => ref ?? [])) };
}

/** What a person can reach: the nodes on top while the page is blocked, or else the whole page. */
export function reachable({ state, tree }: Scene): TreeNode[] {
  const onTop = outermost(tree.all(state.modal?.refs), tree);
  return onTop.length > 0 ? onTop : [state.tree];
}

/** Those of the nodes that are not inside another of them. */
export function outermost(nodes: readonly TreeNode[], tree: TreeIndex): TreeNode[] {
  const all = new Set(nodes);
  return [...all].filter((node) => ![...tree.lineage(tree.parentOf(node))].some((ancestor) => all.has(ancestor)));
}

/** The smallest subtree that holds all the nodes and has a ref that the agent can use. */
export function holderOf(nodes: readonly TreeNode[], tree: TreeIndex): TreeNode {
  const line = [...tree.lineage(nodes[0])];
  const heights = new Map(line.map((node, height) => [node, height]));
  let highest = 0;
  for (const node of nodes) {
    for (const ancestor of tree.lineage(node)) {
      const height = heights.get(ancestor);
      if (height === undefined) continue;
      highest = Math.max(highest, height);
      break;
    }
  }
  return line.slice(highest).find(({ ref }) => !isTextRef(ref)) ?? tree.root;
}
