import { quoted } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import { roleWord, type Style, showsRef, states } from '../../wording/node.js';
import { isCell, isText } from '../../wording/roles.js';

/** What a node says of itself, without its children. */
export function headOf(node: TreeNode, style: Style = {}, withRef = showsRef(node)): string {
  const name = node.name ? quoted(node.name, style.limit) : '';
  const rest = states(node, style);
  if (isText(node) || (isCell(node) && !withRef && (name || !node.children))) return (name || '""') + rest;
  return `${withRef ? `${node.ref} ` : ''}${roleWord(node)}${name && ` ${name}`}${rest}`;
}
