import { hasRecordRole } from '../../model/record.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import type { TreeIndex } from '../../model/tree-index.js';
import { nounFor, roleWord } from '../wording/node.js';
import { holdsText } from '../wording/roles.js';
import { isCard, MAX_RECORD_NODES, measure } from './view/measure.js';

const MIN_LABEL_CHARS = 8;
const MAX_LABEL_CHARS = 40;

/** The row, list item or card that a node is, or is in. */
export function recordOf(start: TreeNode, tree: TreeIndex): TreeNode | undefined {
  let card: TreeNode | undefined;
  for (const node of tree.lineage(start)) {
    if (measure(node).nodes > MAX_RECORD_NODES) break;
    if (hasRecordRole(node)) return node;
    if (isCard(tree.parentOf(node)?.children ?? [], tree.positionOf(node)) && labelOf(node, new Set([start.ref])))
      card ??= node;
  }
  return card;
}

/** The first words of a record, which tell it from the others. Buttons read the same in each, so they do not count. */
export function labelOf(record: TreeNode, except?: ReadonlySet<string>): string {
  let label = record.name && !except?.has(record.ref) ? record.name : '';
  for (const node of descendants(record)) {
    if (label.length >= MIN_LABEL_CHARS) break;
    const tells = node !== record && (holdsText(node) || node.role === 'link') && !except?.has(node.ref);
    if (tells && node.name && /[\p{L}\p{N}]/u.test(node.name)) label += label ? ` ${node.name}` : node.name;
  }
  return label;
}

/** `row "1013 Customer 1013"`, or nothing if the record has no words but those of `except`. */
export function recordTitle(record: TreeNode, except?: ReadonlySet<string>): string {
  const label = labelOf(record, except);
  return label && `${record.name ? roleWord(record) : nounFor(record)} ${quoted(label, MAX_LABEL_CHARS)}`;
}
