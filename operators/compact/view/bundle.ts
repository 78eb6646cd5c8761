import type { TreeNode } from '../../../model/tree.js';
import type { Shape } from './shape.js';

/**
 * Siblings that are printed together though no element holds just them: on one line, or under one shape. It has the
 * ref of their parent, which expands them.
 */
export interface Bundle extends TreeNode {
  isBundle: true;
  children: TreeNode[];
  shape?: Shape;
}

export const isBundle = (node: TreeNode): node is Bundle => 'isBundle' in node;

/** The page's own nodes that a node stands for. */
export const membersOf = (node: TreeNode): TreeNode[] => (isBundle(node) ? node.children.flatMap(membersOf) : [node]);

export function bundle(children: TreeNode[], { ref }: TreeNode, shape?: Shape): Bundle {
  return { ref, role: 'group', isBundle: true, children, shape };
}

/** Each stretch of nodes that have the same key is rewritten. Nodes with no key stay. */
export function regrouped(
  nodes: readonly TreeNode[],
  keyOf: (node: TreeNode, position: number) => string | false | undefined,
  rewrite: (run: TreeNode[]) => TreeNode[],
): TreeNode[] {
  const keys = nodes.map(keyOf);
  const result: TreeNode[][] = [];
  for (let start = 0, end = 1; start < nodes.length; start = end++) {
    while (end < nodes.length && (keys[end] || '') === (keys[start] || '')) end++;
    const run = nodes.slice(start, end);
    result.push(keys[start] ? rewrite(run) : run);
  }
  return result.flat();
}

export function chunks(nodes: TreeNode[], size: number): TreeNode[][] {
  return Array.from({ length: Math.ceil(nodes.length / size) }, (_, at) => nodes.slice(at * size, (at + 1) * size));
}
