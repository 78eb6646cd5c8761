import { foldTree, type TreeNode } from '../../../model/tree.js';
import { isDialog, isPicture } from '../../wording/roles.js';
import { isBarItem, isLabel } from './bar-item.js';
import { isBundle } from './bundle.js';
import { isCard, measure } from './measure.js';
import { inRecords } from './series.js';
import { isMereHolder } from './tidy.js';

/** A changed word reprints its line, so a line holds no more than this. */
export const MAX_BAR = { controls: 12, characters: 200, nodes: 40 };
const MAX_TOOLBAR = { controls: 24, characters: 400, nodes: 60 };
const BAR_HOLDERS = new Set(['navigation', 'toolbar', 'tablist', 'menubar', 'search', 'list', 'group']);

/** How many fields and texts a subtree has, if it has nothing else but bar items. */
const barContent = foldTree<{ fields: number; texts: number } | undefined>((node, children) => {
  if (isBarItem(node) || (isPicture(node) && !node.children)) return { fields: 0, texts: 0 };
  if (node.options) return undefined;
  if (!node.children)
    return isLabel(node) ? { fields: 0, texts: 1 } : node.control ? { fields: 1, texts: 0 } : undefined;
  if (node.children.length > MAX_BAR.nodes) return undefined;
  if (!node.inline && inRecords(node.children, node).some(isBundle)) return undefined;
  const total = { fields: 0, texts: 0 };
  for (const [at, child] of children.entries()) {
    const inner = node.children[at] as TreeNode;
    if (!child || (inner.children && !isBarItem(inner) && !isMereHolder(inner))) return undefined;
    // Records keep a line each.
    if (child.texts > 0 && measure(inner).controls > 0 && isCard(node.children, at)) return undefined;
    total.fields += child.fields;
    total.texts += child.texts;
  }
  return total;
});

/** A few controls that belong together, such as tabs, or a search box with its button. */
export function isBar(node: TreeNode): boolean {
  const { controls, characters, nodes } = measure(node);
  const most = node.role === 'toolbar' ? MAX_TOOLBAR : MAX_BAR;
  if (controls > most.controls || characters > most.characters || nodes > most.nodes) return false;
  if (controls === 0 || isDialog(node) || !(isMereHolder(node) || BAR_HOLDERS.has(node.role))) return false;
  const content = node.children && barContent(node);
  if (!content || content.texts > controls + 2) return false;
  return content.fields === 0 || (content.fields === 1 && controls <= 3 && content.texts === 0);
}
