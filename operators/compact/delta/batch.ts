import type { Change } from '../../../model/diff.js';
import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';

/** Changes that are told together, and their nodes in reading order. */
export interface Batch {
  changes: Change[];
  nodes: TreeNode[];
}

/** Siblings may differ in their parent, since dom-diff looks through wrappers that came or went. */
export function batchOf(changes: Change[], tree: TreeIndex): Batch {
  const placed = changes.flatMap(({ refs, within }) =>
    tree.all(refs).map((node) => ({ node, path: pathTo(node, within, tree) })),
  );
  placed.sort(({ path: a }, { path: b }) => a.reduce((order, step, at) => order || step - (b[at] ?? -1), 0));
  return { changes, nodes: placed.map(({ node }) => node) };
}

function pathTo(start: TreeNode, from: string | undefined, tree: TreeIndex): number[] {
  const path: number[] = [];
  for (const node of tree.lineage(start)) {
    if (node.ref === from) break;
    path.push(tree.positionOf(node));
  }
  return path.reverse();
}

/** The nodes in runs of neighbours, each of which has one place. Text and elements side by side are one run. */
export function adjacentBatches(changes: Change[], tree: TreeIndex): Batch[] {
  const changeOf = new Map(changes.flatMap((change) => change.refs?.map((ref) => [ref, change] as const) ?? []));
  const runs: TreeNode[][] = [];
  for (const node of batchOf(changes, tree).nodes) {
    const run = runs.at(-1);
    if (run && tree.parentOf(node)?.children?.[tree.positionOf(node) - 1] === run.at(-1)) run.push(node);
    else runs.push([node]);
  }
  return runs.map((nodes) => ({ nodes, changes: [...new Set(nodes.flatMap(({ ref }) => changeOf.get(ref) ?? []))] }));
}
