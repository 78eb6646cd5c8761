import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { isPlain, isWrapper } from '../../wording/roles.js';
import { isBar } from './bar.js';
import { isBundle, membersOf } from './bundle.js';
import { isCard, MAX_RECORD_NODES, measure } from './measure.js';
import { bundled, bundledChildren } from './siblings.js';

/**
 * A node as it is printed: all on one `line`, as a line that is `headed` over its indented children, or `bare`, as
 * only its children.
 */
export interface Part {
  node: TreeNode;
  form: 'line' | 'headed' | 'bare';
  /** How many headed parts it is under. */
  depth: number;
  parent?: Part;
  /** Its place among `childrenOf(parent)`. */
  position: number;
  /** Says what repeats only once. Otherwise every node is printed, with its role and its ref. */
  isBrief?: boolean;
  /** A line that is printed in place of the node. */
  placeholder?: string;
  placeholderFor?: Placeholder;
}

export type Placeholder = (part: Part) => string | undefined;

/** Below this, nesting is no longer shown. */
export const MAX_INDENT_DEPTH = 12;

function formOf(siblings: readonly TreeNode[], position: number, depth: number, isBrief?: boolean): Part['form'] {
  const node = siblings[position] as TreeNode;
  if (isBundle(node)) return node.shape ? 'headed' : 'line';
  const { isLine, isSmall, controls, nodes, rows } = measure(node);
  if (isLine || (isBrief && isBar(node))) return 'line';
  if (node.role === 'page' || !node.children) return 'bare';
  const card = isCard(siblings, position);
  if (card && isSmall) return 'line';
  if (depth >= MAX_INDENT_DEPTH && isPlain(node)) return 'bare';
  // The nested list shows the level, so its item need not.
  if (node.role === 'listitem' && isPlain(node) && node.children.at(-1)?.role === 'list') return 'bare';
  // A card needs its edges shown when they tell which record a control belongs to.
  const needsEdges = card && controls > 0 && nodes <= MAX_RECORD_NODES && rows === 0 && !node.inline;
  return isWrapper(node) && !needsEdges ? 'bare' : 'headed';
}

/** A node of `tree` as the top of a view. */
export function topPart(node: TreeNode, tree?: TreeIndex, placeholderFor?: Placeholder, isBrief = true): Part {
  const siblings = tree?.parentOf(node)?.children;
  const form = siblings && tree ? formOf(siblings, tree.positionOf(node), 0, isBrief) : formOf([node], 0, 0, isBrief);
  return withPlaceholder({ node, form, depth: 0, position: 0, placeholderFor, isBrief });
}

/** Nodes that follow one another in `parent`, as the top of a view. */
export function topParts(nodes: readonly TreeNode[], parent: TreeNode, tree: TreeIndex, isBrief: boolean): Part[] {
  const tops = isBrief ? bundled(nodes, parent) : nodes;
  return tops.map((node) => topPart(node, isBundle(node) ? undefined : tree, undefined, isBrief));
}

export function childrenOf({ node, isBrief }: Part): readonly TreeNode[] {
  return isBrief ? bundledChildren(node) : (node.children ?? []);
}

/** The page's nodes that a part's own line tells of. */
export function nodesOf({ node, form }: Part): TreeNode[] {
  if (form === 'line') return membersOf(node).flatMap((member) => [...descendants(member)]);
  return isBundle(node) ? [] : [node];
}

/** Nearly all of a page is in its `main`, so an indent there would cost a token a line and say nothing. */
export function depthIn({ node, form, depth, isBrief }: Part): number {
  return form === 'headed' && !(isBrief && depth === 0 && node.role === 'main') ? depth + 1 : depth;
}

export function childPart(parent: Part, position: number): Part {
  const siblings = childrenOf(parent);
  const depth = depthIn(parent);
  const form = isBundle(parent.node) ? 'line' : formOf(siblings, position, depth, parent.isBrief);
  return withPlaceholder({
    node: siblings[position] as TreeNode,
    form,
    depth,
    parent,
    position,
    placeholderFor: parent.placeholderFor,
    isBrief: parent.isBrief,
  });
}

function withPlaceholder(part: Part): Part {
  const placeholder = isBundle(part.node) ? undefined : part.placeholderFor?.(part);
  return placeholder === undefined ? part : { ...part, form: 'line', placeholder };
}

/** Decides whether a walk goes into a child. It sees the node only, so that skipping thousands is cheap. */
export type Filter = (node: TreeNode, parent: Part | undefined, position: number) => boolean;

function passes(enters: Filter, node: TreeNode, parent: Part | undefined, position: number): boolean {
  return isBundle(node) ? membersOf(node).some((it) => enters(it, parent, position)) : enters(node, parent, position);
}

/** The lines at and under `tops`, in reading order. */
export function* linesOf(tops: readonly Part[], enters: Filter = () => true): Generator<Part> {
  for (const top of tops) {
    if (!passes(enters, top.node, top.parent, top.position)) continue;
    if (top.form === 'line') yield top;
    else yield* linesUnder(top, 0, enters);
  }
}

/** The lines under `parent`, from its child at `start` on. */
export function* linesUnder(parent: Part, start: number, enters: Filter): Generator<Part> {
  const stack = [{ part: parent, next: start }];
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const position = frame.next++;
    const node = childrenOf(frame.part)[position];
    if (!node) stack.pop();
    else if (passes(enters, node, frame.part, position)) {
      const part = childPart(frame.part, position);
      if (part.form === 'line') yield part;
      else stack.push({ part, next: 0 });
    }
  }
}
