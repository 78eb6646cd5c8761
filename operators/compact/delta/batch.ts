import type { Change } from '../../../model/diff.js';
import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';

/** Changes that are told together, and their nodes in reading order. */
export interface Batch {
  changes: Change[];
  nodes: TreeNode[];
}

export function batchOf(changes: Change[], tree: TreeIndex): Batch {
  const nodes = tree.all(changes.flatMap(({ refs }) => refs ?? []));
  return { changes, nodes: nodes.sort((a, b) => tree.positionOf(a) - tree.positionOf(b)) };
}

/** Text and elements that came side by side are two changes, but read as one. */
export function adjacentBatches(changes: Change[], tree: TreeIndex): Batch[] {
  const batches: Batch[] = [];
  for (const change of changes) {
    const last = batches.at(-1);
    const [end, start] = [last?.nodes.at(-1), tree.get(change.ref)];
    const adjoins = last && end && start && tree.positionOf(start) <= tree.positionOf(end) + 1;
    if (adjoins) batches.pop();
    batches.push(batchOf(adjoins ? [...last.changes, change] : [change], tree));
  }
  return batches;
}
