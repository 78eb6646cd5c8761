import { foldTree, type TreeNode } from '../../../model/tree.js';
import { isText, isWrapper } from '../../wording/roles.js';
import { isBlank } from './brief.js';
import { measure } from './measure.js';
import { isMereHolder } from './tidy.js';

const MAX_LABEL_CHARS = 40;
const BAR_ITEMS = new Set(['link', 'button', 'clickable', 'tab', 'menuitem', 'option', 'menu', 'combobox']);

/** A short control that is worked with one click, or a holder of only that. */
export function isBarItem(node: TreeNode): boolean {
  const { nodes, characters, controls } = measure(node);
  if (nodes > 4 || characters > MAX_LABEL_CHARS + 20 || controls > 1) return false;
  const [only, second] = node.children ?? [];
  if (only && !second && isMereHolder(node)) return isBarItem(only);
  return BAR_ITEMS.has(node.role) && !node.options && (Boolean(node.control) || node.expanded === false);
}

export const isLabel = (node: TreeNode): boolean => isText(node) && (node.name?.length ?? 0) <= MAX_LABEL_CHARS;

/** The role of the nameless controls that are all that a subtree holds. A subtree with words is not walked. */
export const blankRole = (node: TreeNode): string | undefined =>
  measure(node).characters === 0 ? soleRole(node) : undefined;

const soleRole = foldTree<string | undefined>((node, [first, ...others]) => {
  if (!node.children) return isBlank(node) ? node.role : undefined;
  return isWrapper(node) && others.every((role) => role === first) ? first : undefined;
});
