import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { gist } from '../../wording/gist.js';
import { showsRef, title } from '../../wording/node.js';
import { isRegion, isWrapper } from '../../wording/roles.js';
import { recordOf, recordTitle } from '../record.js';
import { measure } from '../view/measure.js';
import { isHeaderRow } from '../view/table.js';
import type { Step } from './entry.js';

const MAX_NEIGHBOUR_CHARS = 30;
/** How many siblings back a heading is looked for, at each level. */
const MAX_HEADING_LOOKBACK_NODES = 200;

/** What is read just before a node, inside the same container: a whole record, or else a single text or control. */
export function neighbourBefore(start: TreeNode, tree: TreeIndex): TreeNode | undefined {
  for (const node of tree.lineage(start)) {
    if (node !== start && !isWrapper(node)) return undefined;
    let previous = tree.parentOf(node)?.children?.[tree.positionOf(node) - 1];
    while (previous?.children && isWrapper(previous) && recordOf(previous, tree) !== previous)
      previous = previous.children.at(-1);
    if (previous) return previous;
  }
  return undefined;
}

/** As `neighbourBefore`, unless that is a whole section, which is too large to locate anything. */
export function smallNeighbourBefore(node: TreeNode, tree: TreeIndex): TreeNode | undefined {
  const neighbour = neighbourBefore(node, tree);
  return neighbour && (measure(neighbour).isLine || recordOf(neighbour, tree) === neighbour) ? neighbour : undefined;
}

/** `e6 table "Orders"`: a container, by the nearest node at or above it that has a role of its own. */
export function containerWords(node: TreeNode, tree: TreeIndex): string {
  const above = [...tree.lineage(node)].slice(0, 3).find((it) => !isWrapper(it));
  const named = above && above.role !== 'page' && !isRegion(above) ? above : node;
  return isWrapper(named) || named.role === 'page' ? named.ref : title(named, MAX_NEIGHBOUR_CHARS, true);
}

/** The heading or named container that a node stands under. */
export function sectionWords(start: TreeNode, tree: TreeIndex): string {
  for (const node of tree.lineage(start)) {
    if (node !== start && node.name) return `in ${title(node, MAX_NEIGHBOUR_CHARS)}`;
    const position = tree.positionOf(node);
    const earlier = tree.parentOf(node)?.children?.slice(Math.max(0, position - MAX_HEADING_LOOKBACK_NODES), position);
    const heading = earlier?.findLast(({ role }) => role === 'heading');
    if (heading) return `under ${gist(heading, MAX_NEIGHBOUR_CHARS)}`;
  }
  return '';
}

/** Where new or moved siblings stand. Nothing is said when they come straight after the element that was acted on. */
export function placeWords(nodes: readonly TreeNode[], { after: { tree, inView }, memory, target }: Step): string {
  const first = nodes[0] as TreeNode;
  const parent = tree.parentOf(first);
  if (!parent) return '';
  const record = recordOf(parent, tree);
  const inRecord =
    record && recordTitle(record, new Set(nodes.flatMap((root) => [...descendants(root)].map(({ ref }) => ref))));
  const neighbour = neighbourBefore(first, tree);
  // Other rows have a button of the same name, so this one needs its row even then.
  if (neighbour && neighbour.ref === target && !(inRecord && first.control)) return '';
  if (inRecord) return `in ${inRecord}`;
  if (neighbour?.role === 'heading' && first.role === 'list' && !first.name)
    return `under ${gist(neighbour, MAX_NEIGHBOUR_CHARS)}`;
  // A menu, panel or popup says what it is, and where it stands in the tree is not where it stands on screen.
  if (first.children && !isWrapper(first) && recordOf(first, tree) !== first && inView.has(first.ref)) return '';
  if (!neighbour || isHeaderRow(neighbour)) {
    const container = [...tree.lineage(parent)].find((node) => !isWrapper(node));
    const isInformative = container && (container.name || recordOf(first, tree) === first) && container.role !== 'page';
    return isInformative ? `first in ${title(container, MAX_NEIGHBOUR_CHARS)}` : '';
  }
  if (!smallNeighbourBefore(first, tree)) return inView.has(first.ref) ? '' : sectionWords(first, tree);
  const isKnown = memory.wasPrinted(neighbour.ref) || inView.has(neighbour.ref) || showsRef(neighbour);
  const section = isKnown ? '' : sectionWords(first, tree);
  return section || `after ${neighbourWords(neighbour, tree)}`;
}

export function neighbourWords(node: TreeNode, tree: TreeIndex): string {
  if (recordOf(node, tree) === node && recordTitle(node)) return recordTitle(node);
  return gist(node, MAX_NEIGHBOUR_CHARS);
}
