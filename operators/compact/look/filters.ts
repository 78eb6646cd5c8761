import type { ObserveOptions } from '../../../model/action.js';
import { clipped } from '../../../model/text.js';
import { descendants, foldTree, type TreeNode } from '../../../model/tree.js';
import { isCell } from '../../wording/roles.js';
import { labelOf } from '../record.js';
import { isCard } from '../view/measure.js';
import { isHeaderRow } from '../view/table.js';

/** Roles that the page itself uses to say that their text must be read. */
const ANNOUNCING_ROLES = new Set(['heading', 'alert', 'status']);

const controlsOnly = pruner((node) => Boolean(node.control));
const essentials = pruner((node) => Boolean(node.control) || ANNOUNCING_ROLES.has(node.role));

/** The subtrees with only what the options ask for, and the containers around that. */
export function filtered(roots: readonly TreeNode[], { detail, interactive }: ObserveOptions): TreeNode[] {
  if (interactive) return roots.flatMap((root) => controlsOnly(root) ?? []);
  return detail === 'min' ? roots.flatMap((root) => essentials(root) ?? []) : [...roots];
}

function pruner(keeps: (node: TreeNode) => boolean): (root: TreeNode) => TreeNode | undefined {
  return foldTree<TreeNode | undefined>((node, results) => {
    if (keeps(node)) return node;
    const siblings = node.children ?? [];
    const children = results.flatMap((kept, position) => {
      const child = siblings[position] as TreeNode;
      if (!kept) return [];
      if (isCell(kept) && !keeps(kept)) return kept.children ?? [];
      const isRecord = (child.role === 'row' && !isHeaderRow(child)) || (isCard(siblings, position) && !child.inline);
      return [isRecord || child.role === 'listitem' ? labelled(kept, child) : kept];
    });
    return children.length > 0 ? { ...node, children } : undefined;
  });
}

/** A record keeps its first words as a name, or its "Edit" button could not be told from the next one's. */
function labelled(pruned: TreeNode, whole: TreeNode): TreeNode {
  const label = labelOf(whole);
  if (!label || pruned.name) return pruned;
  for (const { name } of descendants(pruned)) if (name && label.includes(name)) return pruned;
  return { ...pruned, name: clipped(label, 40) };
}
