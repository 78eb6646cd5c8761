import type { TreeNode } from '../../model/tree.js';
import type { TreeIndex } from '../../model/tree-index.js';

const DURATION = /\d\s?(ms|µs)\b|\d[.,]\d+\s?s(ec(onds)?)?\b/;

/** Text whose figures move on with no meaning for the agent, such as how long a server took to make the page. */
export function figuresAreChurn(node: TreeNode, tree: TreeIndex): boolean {
  return DURATION.test(node.name ?? '') && [...tree.lineage(node)].some(({ role }) => role === 'contentinfo');
}
