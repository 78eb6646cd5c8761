import { hasItemRole } from '../../../model/record.js';
import { foldTree, type TreeNode } from '../../../model/tree.js';
import { holdsText, isRegion, isText, isWrapper } from '../../wording/roles.js';

/** What decides how a subtree is laid out in lines. */
export interface Measure {
  nodes: number;
  characters: number;
  controls: number;
  /** Fields and buttons. */
  formControls: number;
  /** Headings of the first two levels. */
  mainHeadings: number;
  rows: number;
  /** Regions in it that hold exactly one control. */
  loneControls: number;
  /** Nodes in it that have a role of their own and children: on a shared line, they need brackets. */
  containers: number;
  /** It is one line wherever it stands. */
  isLine: boolean;
  /** It is one line where it is one of several like it. */
  isSmall: boolean;
  /** Its lines, apart from those that only open a container. */
  lines: number;
}

type Size = Pick<Measure, 'nodes' | 'characters'>;

/** Anything with more nodes is a section of the page and not a record. */
export const MAX_RECORD_NODES = 150;
const MAX_LINE_SIZE: Size = { nodes: 150, characters: 1500 };
const MAX_CARD_SIZE: Size = { nodes: 20, characters: 300 };

const fits = (size: Size, largest: Size): boolean =>
  size.nodes <= largest.nodes && size.characters <= largest.characters;

export const measure = foldTree<Measure>((node, children) => {
  const total: Measure = {
    nodes: 1,
    characters: (node.name?.length ?? 0) + (node.value?.length ?? 0),
    controls: node.control ? 1 : 0,
    formControls: node.control && node.role !== 'link' && node.role !== 'clickable' ? 1 : 0,
    mainHeadings: node.role === 'heading' && (node.level ?? 2) <= 2 ? 1 : 0,
    rows: node.role === 'row' ? 1 : 0,
    loneControls: 0,
    containers: 0,
    isLine: node.role !== 'page' && !isWrapper(node),
    isSmall: false,
    lines: 0,
  };
  for (const [position, child] of children.entries()) {
    total.nodes += child.nodes;
    total.characters += child.characters;
    total.controls += child.controls;
    total.formControls += child.formControls;
    total.mainHeadings += child.mainHeadings;
    total.rows += child.rows;
    total.loneControls += child.loneControls;
    total.containers += child.containers;
    total.lines += child.isSmall && isCard(node.children ?? [], position) ? 1 : child.lines;
  }
  if (children.length > 0) {
    total.isSmall = fits(total, MAX_CARD_SIZE) && total.containers === 0;
    total.isLine = node.role !== 'page' && readsAsOneLine(node, total);
    const isMereItem = node.role === 'listitem' && children.length === 1;
    if (!isWrapper(node) && !isMereItem && !node.control && !holdsText(node)) total.containers++;
  }
  if (isRegion(node) && total.controls === 1) total.loneControls++;
  if (total.isLine) total.lines = 1;
  return total;
});

function readsAsOneLine(node: TreeNode, total: Measure): boolean {
  if (!fits(total, MAX_LINE_SIZE)) return false;
  if (node.role === 'row') return total.rows === 1;
  if (total.containers > 0) return false;
  if (holdsText(node)) return true;
  // A sentence with links is one line. A bar of links is not, so that each ref has a line to itself.
  if (node.inline && node.children?.some(isText)) return true;
  return (
    !isWrapper(node) && total.isSmall && (node.children?.length === 1 || Boolean(node.control)) && total.lines === 1
  );
}

/** Whether the node at `position` is one of a series of records, such as a product among products. */
export function isCard(siblings: readonly TreeNode[], position: number): boolean {
  const node = siblings[position];
  if (!node?.children) return false;
  if (hasItemRole(node)) return true;
  const isAlike = (other: TreeNode | undefined): boolean =>
    other?.role === 'group' &&
    other.children?.[0]?.role === node.children?.[0]?.role &&
    other.children?.at(-1)?.role === node.children?.at(-1)?.role;
  return node.role === 'group' && (isAlike(siblings[position - 1]) || isAlike(siblings[position + 1]));
}
