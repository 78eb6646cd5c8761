// A page state made ready for printing, and the words that say where in it a node stands.
import { isRegion, isWrapper } from '../../model/node-kinds.js';
import { hasRecordRole, isHeaderRow, labelOf, recordOf } from '../../model/record.js';
import { isTextRef } from '../../model/ref.js';
import { type PageState, refsOnScreen } from '../../model/state.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';
import { nounFor, roleWord, showsRef } from '../wording/node.js';
import { type Mention, namedRefOf, refOf, type Span, spans, summaryOf, titleOf } from './document.js';
import { isPressable, measure } from './layout/measure.js';
import type { View } from './transcript.js';

const MAX_LABEL_CHARS = 40;
const MAX_NEIGHBOUR_CHARS = 30;
const MAX_CARD_CONTROLS = 10;
/** How many siblings back a heading is looked for, at each level. */
const MAX_HEADING_LOOKBACK_NODES = 200;

export interface Scene {
  state: PageState;
  tree: TreeIndex;
  /** The refs of the nodes that are on screen, wholly or in part. */
  inView: ReadonlySet<string>;
}

/** Two scenes whose differences are to be told. */
export interface Step {
  before: Scene;
  after: Scene;
  /** What the agent knows of `before`. */
  view: View;
  /** The ref of the element that was acted on. */
  target?: string;
  /** The agent has scrolled, in this step or earlier in its batch. */
  isScroll?: boolean;
  /** `before` is another view than `after`, so nothing can be placed by what the agent has just done or seen. */
  isOtherView?: boolean;
  /** The refs at and under which the page changes by itself. */
  noisy: ReadonlySet<string>;
}

export function sceneOf(state: PageState, tree = new TreeIndex(state.tree)): Scene {
  return { state, tree, inView: tree.withAncestors(refsOnScreen(state)) };
}

/** What a person can reach: the nodes on top while the page is blocked, or else the whole page. */
export function reachable({ state, tree }: Scene): TreeNode[] {
  const onTop = outermost(tree.all(state.modal?.refs), tree);
  return onTop.length > 0 ? onTop : [state.tree];
}

/** Those of the nodes that are not inside another of them. */
export function outermost(nodes: readonly TreeNode[], tree: TreeIndex): TreeNode[] {
  const all = new Set(nodes);
  return [...all].filter((node) => ![...tree.lineage(tree.parentOf(node))].some((ancestor) => all.has(ancestor)));
}

/** The smallest subtree that holds all the nodes and has a ref that the agent can use. */
export function holderOf(nodes: readonly TreeNode[], tree: TreeIndex): TreeNode {
  const path = [...tree.lineage(nodes[0])];
  const heights = new Map(path.map((node, height) => [node, height]));
  let highest = 0;
  for (const node of nodes) {
    const shared = [...tree.lineage(node)].find((ancestor) => heights.has(ancestor));
    highest = Math.max(highest, heights.get(shared ?? node) ?? 0);
  }
  return path.slice(highest).find(({ ref }) => !isTextRef(ref)) ?? tree.root;
}

/** `row "1013 Customer 1013"`, or nothing if the record has no words but those of `except`. */
export function recordTitle(record: TreeNode | undefined, except?: readonly TreeNode[]): Mention | undefined {
  const label = record && labelOf(record, new Set(except?.map(({ ref }) => ref)));
  if (!label) return undefined;
  const noun = record.name ? roleWord(record) : nounFor(record);
  return { node: record, text: `${noun} ${quoted(label, MAX_LABEL_CHARS)}`, hasRef: false };
}

/**
 * The record that holds what came or went, by the words that it had before the step too: new words would name a record
 * that never was. A plain group that gains or loses a card is a list, however like its neighbours it is.
 */
export function recordAround(parent: TreeNode, isCard: boolean, { before, after }: Step): Mention | undefined {
  const isClickableRow = !parent.name && [parent, before.tree.get(parent.ref)].some((it) => it?.role === 'clickable');
  const record = recordOf(parent, after.tree) ?? (isClickableRow ? parent : undefined);
  if (!record || (isCard && record === parent && !hasRecordRole(record))) return undefined;
  // Two panels side by side pass for cards too, and their first words say nothing of the rest.
  if (!hasRecordRole(record) && measure(record).controls > MAX_CARD_CONTROLS) return undefined;
  const added = [...descendants(record)].filter(({ ref }) => !before.tree.has(ref));
  return recordTitle(record, added);
}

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

export function neighbourTitle(node: TreeNode, tree: TreeIndex): Mention {
  if (node.control && node.name && isPressable(node)) return namedRefOf(node, MAX_NEIGHBOUR_CHARS);
  return (recordOf(node, tree) === node && recordTitle(node)) || summaryOf(node, MAX_NEIGHBOUR_CHARS);
}

/** `e6 table "Orders"`: a container, by the nearest node at or above it that has a role of its own. */
export function containerTitle(node: TreeNode, tree: TreeIndex): Mention {
  const above = [...tree.lineage(node)].slice(0, 3).find((it) => !isWrapper(it));
  const named = above && above.role !== 'page' && !isRegion(above) ? above : node;
  return isWrapper(named) || named.role === 'page' ? refOf(named) : titleOf(named, MAX_NEIGHBOUR_CHARS, true);
}

/** `under h2 "Done"`: the heading or named container that a node stands under. */
export function sectionOf(start: TreeNode, tree: TreeIndex): Span[] | undefined {
  for (const node of tree.lineage(start)) {
    if (node !== start && node.name) return spans`in ${titleOf(node, MAX_NEIGHBOUR_CHARS)}`;
    const position = tree.positionOf(node);
    const earlier = tree.parentOf(node)?.children?.slice(Math.max(0, position - MAX_HEADING_LOOKBACK_NODES), position);
    const heading = earlier?.findLast(({ role }) => role === 'heading');
    if (heading) return spans`under ${summaryOf(heading, MAX_NEIGHBOUR_CHARS)}`;
  }
  return undefined;
}

/** `after "Total"`: the place of a node by whatever is read just before it. */
export function exactPlaceOf(start: TreeNode, tree: TreeIndex): Span[] {
  for (const node of tree.lineage(start)) {
    if (node !== start && node !== tree.root && !isWrapper(node))
      return spans`first in ${titleOf(node, MAX_NEIGHBOUR_CHARS)}`;
    let previous = tree.parentOf(node)?.children?.[tree.positionOf(node) - 1];
    while (previous?.children && recordOf(previous, tree) !== previous) previous = previous.children.at(-1);
    if (previous) return spans`after ${neighbourTitle(previous, tree)}`;
  }
  return ['at the top'];
}

/** Where new siblings stand. Nothing is said when they come straight after the element that was acted on. */
export function placeOfNew(nodes: readonly TreeNode[], step: Step): Span[] | undefined {
  const { after, view, target } = step;
  const { tree, inView } = after;
  const first = nodes[0] as TreeNode;
  const parent = tree.parentOf(first);
  if (!parent) return undefined;
  const isRecord = recordOf(first, tree) === first;
  const inRecord = recordAround(parent, isRecord, step);
  const neighbour = neighbourBefore(first, tree);
  // Other rows have a button of the same name, so this one needs its row even then.
  if (neighbour && neighbour.ref === target && !(inRecord && first.control)) return undefined;
  if (inRecord) return spans`in ${inRecord}`;
  if (neighbour?.role === 'heading' && first.role === 'list' && !first.name)
    return spans`under ${summaryOf(neighbour, MAX_NEIGHBOUR_CHARS)}`;
  // A menu, panel or popup says what it is, and where it stands in the tree is not where it stands on screen.
  if (first.children && !isWrapper(first) && !isRecord && inView.has(first.ref)) return undefined;
  if (!neighbour || isHeaderRow(neighbour)) {
    const container = [...tree.lineage(parent)].find((node) => !isWrapper(node));
    const isInformative = container && (container.name || isRecord) && container.role !== 'page';
    return isInformative ? spans`first in ${titleOf(container, MAX_NEIGHBOUR_CHARS)}` : undefined;
  }
  if (!smallNeighbourBefore(first, tree)) return inView.has(first.ref) ? undefined : sectionOf(first, tree);
  const isKnown = view.knows(neighbour) || inView.has(neighbour.ref) || showsRef(neighbour);
  return (!isKnown && sectionOf(first, tree)) || spans`after ${neighbourTitle(neighbour, tree)}`;
}
