import type { Change } from '../../../model/diff.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { wordsOf } from '../../wording/gist.js';
import { showsRef } from '../../wording/node.js';
import { recordTitle } from '../record.js';
import { MAX_RECORD_NODES, measure } from '../view/measure.js';
import { isHeaderRow } from '../view/table.js';
import type { Step } from './entry.js';
import { neighbourWords, sectionWords, smallNeighbourBefore } from './place.js';

export interface Edit {
  change: Change;
  node: TreeNode;
  record?: TreeNode;
}

/** The words around an edit that say where it is: its record, or the label of a bare number, or its section. */
export function placeOf(edits: Edit[], { after: { tree }, memory }: Step): { before: string; after: string } {
  const { node, record, change } = edits[0] as Edit;
  const inRecord =
    record && recordTitle(record, new Set(edits.filter((edit) => edit.node !== record).map((edit) => edit.node.ref)));
  const isKnownByName = ({ node, change }: Edit): boolean =>
    Boolean(node.control && node.name) && memory.wasPrinted(node.ref) && !recursNearby(node, change, record, tree);
  if (inRecord) {
    const isNeedless = edits.every(isKnownByName) || (edits.length === 1 && node === record && record.name);
    return { before: isNeedless ? '' : `${inRecord}: `, after: '' };
  }
  if (showsRef(node) && node.appearance && memory.wasPrinted(node.ref)) return { before: '', after: '' };
  const marked = markedBy(node, tree);
  if (marked) return { before: '', after: ` (beside ${neighbourWords(marked, tree)})` };
  const neighbour = smallNeighbourBefore(node, tree);
  const speaksForItself =
    node.control || node.children ? wordsOf([node], 1) !== '' : sharesWords(String(change.before), node.name ?? '');
  const place = speaksForItself || !neighbour ? '' : `after ${neighbourWords(neighbour, tree)}`;
  const words = memory.wasPrinted(node.ref) ? (isAmbiguous(change) ? place : '') : place || sectionWords(node, tree);
  return { before: '', after: words && ` (${words})` };
}

/** A dot that opens a line marks the words after it, and not the line before. */
function markedBy(node: TreeNode, tree: TreeIndex): TreeNode | undefined {
  const line = tree.parentOf(node);
  const isMark = node.role === 'dot' || node.role === 'swatch';
  return isMark && line?.inline && line.children?.[0] === node ? line.children[1] : undefined;
}

/** Whether the records around this one have a control of the same name, as each row has its "Edit". */
function recursNearby(node: TreeNode, change: Change, record: TreeNode | undefined, tree: TreeIndex): boolean {
  if (!record || record.role === 'row') return !isHeaderRow(record);
  const position = tree.positionOf(record);
  const nearby = tree.parentOf(record)?.children?.slice(Math.max(0, position - 2), position + 3) ?? [];
  const names = [node.name, change.field === 'name' && change.before];
  const isTwin = (other: TreeNode): boolean => other !== node && other.role === node.role && names.includes(other.name);
  return nearby.some((other) => measure(other).nodes <= MAX_RECORD_NODES && [...descendants(other)].some(isTwin));
}

/** A short old text, such as a number or "Off", may stand in many places. */
function isAmbiguous({ field, before }: Change): boolean {
  return field !== 'name' || String(before).length < 12;
}

/** Whether a label stays while its figure changes, as in "Total: 5". */
function sharesWords(before: string, after: string): boolean {
  return (before.slice(0, 200).match(/\p{L}{3,}/gu) ?? []).some((word) => after.includes(word));
}
