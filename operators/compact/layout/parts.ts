// Lays a tree out in lines, lazily, and ranks them. A large page pays only for the parts that are walked.
import { isPlain, isWrapper } from '../../../model/node-kinds.js';
import { isCard, isHeaderRow, MAX_RECORD_NODES } from '../../../model/record.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { MAX_DEPTH } from '../document.js';
import { bundled, bundledChildren, isBar, isBundle, membersOf } from './bundles.js';
import { isLineRecord, isPressable, measure } from './measure.js';
import { FIRST_RECORDS } from './series.js';

/** A node in its place in the layout. */
export interface Part {
  node: TreeNode;
  /** All on one `line`, as a line that is `headed` over its indented children, or `bare`, as only its children. */
  form: 'line' | 'headed' | 'bare';
  /** How many headed parts it is under. */
  depth: number;
  parent?: Part;
  /** Its place among `childrenOf(parent)`. */
  position: number;
  isBrief: boolean;
  /** A container at this depth is one line that counts its content. */
  maxDepth?: number;
  isClosed?: boolean;
}

/** Decides whether a walk goes into a child. It sees the node only, so that skipping thousands is cheap. */
export type Filter = (node: TreeNode, parent: Part | undefined, position: number) => boolean;

/** More records than this are a long list, whose tail matters less than what stands around it. */
export const LONG_LIST = 20;
/** Less than this off screen costs less than the chance of needing a look to fetch it. */
const MIN_TAIL_RECORDS = 8;
const MIN_TAIL_CHARS = 500;
const MAX_KINDS_OF_RECORD = 2;
const OUTLINE_CONTROL_LINES = 24;
const OUTLINE_HEADINGS = 12;
/** When none of a long list is on screen, this much of it is printed. */
const SAMPLE_LINES = 5;

function formOf(siblings: readonly TreeNode[], position: number, depth: number, isBrief: boolean): Part['form'] {
  const node = siblings[position] as TreeNode;
  if (isBundle(node)) return node.series ? (node.series.header ? 'headed' : 'bare') : 'line';
  const { isLine, isSmall, controls, nodes, rows } = measure(node);
  if (isLine || (isBrief && isBar(node))) return 'line';
  if (node.role === 'page' || !node.children) return 'bare';
  const card = isCard(siblings, position);
  if (card && (isSmall || (isBrief && siblings.length > 2 && isLineRecord(node)))) return 'line';
  if (depth >= MAX_DEPTH && isPlain(node)) return 'bare';
  // The nested list shows the level, so its item need not.
  if (node.role === 'listitem' && isPlain(node) && node.children.at(-1)?.role === 'list') return 'bare';
  if (isBrief && (!card || siblings.length === 1) && onlyLaysOut(node)) return 'bare';
  // A card needs its edges shown when they tell which record a control belongs to.
  const needsEdges = card && controls > 0 && nodes <= MAX_RECORD_NODES && rows === 0 && !node.inline;
  return isWrapper(node) && !needsEdges ? 'bare' : 'headed';
}

/** A table that only lays out a page has one row, of one cell, with one thing in it. So has such a list, in one item. */
function onlyLaysOut(node: TreeNode): boolean {
  const [only, other] = node.children ?? [];
  if (!only || other || !isPlain(node)) return false;
  if (node.role === 'list') return only.role === 'listitem' && onlyLaysOut(only);
  return node.role === 'table' ? only.role === 'row' && onlyLaysOut(only) : /^(?:row|cell|listitem)$/.test(node.role);
}

function closedIfDeep(part: Part): Part {
  const isClosed = part.form === 'headed' && part.maxDepth !== undefined && part.depth >= part.maxDepth;
  return isClosed ? { ...part, form: 'line', isClosed } : part;
}

/** A node as the top of a view. With its `tree`, it is laid out as it is among its siblings. */
export function topPart(node: TreeNode, tree: TreeIndex | undefined, isBrief: boolean, maxDepth?: number): Part {
  const siblings = isBundle(node) ? undefined : tree?.parentOf(node)?.children;
  const form = siblings && tree ? formOf(siblings, tree.positionOf(node), 0, isBrief) : formOf([node], 0, 0, isBrief);
  return closedIfDeep({ node, form, depth: 0, position: 0, isBrief, maxDepth });
}

/** Nodes that follow one another in `parent`, as the top of a view. */
export function topParts(nodes: readonly TreeNode[], parent: TreeNode, tree: TreeIndex, isBrief: boolean): Part[] {
  return (isBrief ? bundled(nodes, parent) : nodes).map((node) => topPart(node, tree, isBrief));
}

export function childrenOf({ node, isBrief }: Part): readonly TreeNode[] {
  return isBrief ? bundledChildren(node) : (node.children ?? []);
}

/** The depth of its children. Nearly all of a page is in its `main`, so an indent there would say nothing. */
export function depthIn({ node, form, depth, isBrief }: Part): number {
  return form === 'headed' && !(isBrief && depth === 0 && node.role === 'main') ? depth + 1 : depth;
}

export function childPart(parent: Part, position: number): Part {
  const { isBrief, maxDepth } = parent;
  const [siblings, depth] = [childrenOf(parent), depthIn(parent)];
  const form = isBundle(parent.node) ? 'line' : formOf(siblings, position, depth, isBrief);
  return closedIfDeep({ node: siblings[position] as TreeNode, form, depth, parent, position, isBrief, maxDepth });
}

/** The page's nodes that a one-line part holds. */
export const nodesOf = ({ node }: Part): TreeNode[] => membersOf(node).flatMap((member) => [...descendants(member)]);

function passes(enters: Filter, node: TreeNode, parent: Part | undefined, position: number): boolean {
  return isBundle(node) ? membersOf(node).some((it) => enters(it, parent, position)) : enters(node, parent, position);
}

/** The one-line parts at and under `tops`, in reading order. */
export function* lineParts(tops: readonly Part[], enters: Filter = () => true): Generator<Part> {
  for (const top of tops) {
    if (!passes(enters, top.node, top.parent, top.position)) continue;
    if (top.form === 'line') yield top;
    else yield* linePartsUnder(top, 0, enters);
  }
}

function* linePartsUnder(parent: Part, start: number, enters: Filter): Generator<Part> {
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

/** The lines that hold any of these refs, with the header row of each table that does. */
export function partsHolding(tops: readonly Part[], refs: ReadonlySet<string>): Part[] {
  return [...lineParts(tops, (node, parent, at) => refs.has(node.ref) || (!!parent && at === 0 && isHeaderRow(node)))];
}

export interface Priorities {
  inView: ReadonlySet<string>;
  /** The refs, with those of their containers, whose lines come next after the viewport's, wherever they are. */
  keep?: ReadonlySet<string>;
  /** Which lines may fill the rest of the budget. Without it, anything but the tails of long lists. */
  fills?: Filter;
}

/** The lines under `tops`, the most needed first. A line may come more than once. */
export function* byPriority(tops: readonly Part[], { inView, keep, fills }: Priorities): Generator<Part> {
  const visible = partsHolding(tops, inView);
  yield* visible.slice(0, FIRST_RECORDS);
  yield* visible.filter((line) => !isInListTail(line));
  yield* visible;
  if (keep) yield* partsHolding(tops, keep);
  const start = readingPoint(visible);
  const isNotTail: Filter = (node, parent, at) => !isListTail(parent, at) && (fills?.(node, parent, at) ?? true);
  if (fills) yield* outlineOf(tops, inView, isNotTail);
  for (const filter of fills ? [isNotTail, fills] : [isNotTail]) {
    for (let part = start; part?.parent; part = part.parent)
      yield* linePartsUnder(part.parent, part.position + 1, filter);
    yield* lineParts(tops, filter);
  }
}

/** What is on screen, or else the first few lines. */
export function sample(tops: readonly Part[], inView: ReadonlySet<string>): Part[] {
  const parts = partsHolding(tops, inView);
  if (parts.length === 0) for (const part of lineParts(tops)) if (parts.push(part) === SAMPLE_LINES) break;
  return parts;
}

/** Passes all but the records of a list that has many of them off screen, and toolbars there. The first records pass. */
export function withoutTails({ inView, keep }: Priorities): Filter {
  const isWanted = (node: TreeNode): boolean => membersOf(node).some(({ ref }) => inView.has(ref) || keep?.has(ref));
  const tails = new Map<TreeNode, ReadonlySet<TreeNode>>();
  const tailOf = (parent: Part): ReadonlySet<TreeNode> => {
    const tail = childrenOf(parent).filter(
      (node, at, all) =>
        at >= FIRST_RECORDS &&
        (isBundle(parent.node) || node.role === 'row' || (isPressable(node) && all[at - 1]?.role === node.role)) &&
        !isWanted(node),
    );
    const characters = tail.reduce((sum, node) => sum + measure(node).characters, 0);
    return new Set(tail.length >= MIN_TAIL_RECORDS && characters >= MIN_TAIL_CHARS && !areSettings(tail) ? tail : []);
  };
  return (node, parent) => {
    if (!parent) return true;
    if (node.role === 'toolbar' && measure(node).controls >= MIN_TAIL_RECORDS) return isWanted(node);
    const tail = tails.get(parent.node) ?? tailOf(parent);
    tails.set(parent.node, tail);
    return !tail.has(node);
  };
}

/** Records have the same inputs. The rows of a form each have their own, so the first few say nothing of the rest. */
function areSettings(rows: readonly TreeNode[]): boolean {
  const inputsOf = (row: TreeNode): string[] =>
    [...descendants(row)].flatMap((it) => (it.control && !isPressable(it) ? it.role : []));
  return new Set(rows.slice(0, LONG_LIST).map((row) => inputsOf(row).join())).size > MAX_KINDS_OF_RECORD;
}

/** The first fields, buttons and main headings off screen: a form's end is needed more than the prose before it. */
function* outlineOf(tops: readonly Part[], inView: ReadonlySet<string>, enters: Filter): Generator<Part> {
  function* first(most: number, holds: (node: TreeNode) => boolean): Generator<Part> {
    let count = 0;
    for (const line of lineParts(tops, (node, parent, position) => holds(node) && enters(node, parent, position))) {
      if (line.node.role === 'row' || nodesOf(line).some(({ ref }) => inView.has(ref))) continue;
      yield line;
      if (++count === most) return;
    }
  }
  yield* first(OUTLINE_CONTROL_LINES, (node) => measure(node).formControls > 0);
  yield* first(OUTLINE_HEADINGS, (node) => measure(node).mainHeadings > 0);
}

function isListTail(parent: Part | undefined, position: number): boolean {
  const siblings = parent ? childrenOf(parent) : [];
  if (siblings.length <= LONG_LIST || position < FIRST_RECORDS) return false;
  const { role, control, inline } = siblings[position] as TreeNode;
  const isOneOfMany = siblings[position - FIRST_RECORDS]?.role === role && siblings[position - 1]?.role === role;
  return role === 'row' || role === 'listitem' || (control && isOneOfMany) || (isCard(siblings, position) && !inline);
}

function isInListTail(line: Part): boolean {
  for (let part: Part | undefined = line; part; part = part.parent)
    if (isListTail(part.parent, part.position)) return true;
  return false;
}

/** Where reading continues: the last visible line of the page's largest part, rather than of a fixed bar. */
function readingPoint(visible: readonly Part[]): Part | undefined {
  const sizeAround = (line: Part): number => {
    let size = 0;
    for (let part: Part | undefined = line; part?.parent; part = part.parent) size += measure(part.node).nodes;
    return size - measure(line.node).nodes;
  };
  const sizes = visible.map(sizeAround);
  return visible[sizes.lastIndexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
}
