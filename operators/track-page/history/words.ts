import type { RawNode } from '../raw-tree.js';

const MAX_NODES = 200;

/** The nodes with words of their own in a subtree, in reading order, up to a bound. */
export function wordedNodes(root: RawNode): RawNode[] {
  const found: RawNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node && found.length < MAX_NODES; node = pending.pop()) {
    if (node.fields.name) found.push(node);
    for (const child of node.children.slice(0, MAX_NODES).reverse()) pending.push(child);
  }
  return found;
}
