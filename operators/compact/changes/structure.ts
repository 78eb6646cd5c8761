// The lines for what came, went and moved.
import type { Change } from '../../../model/diff.js';
import { isDialog, isText } from '../../../model/node-kinds.js';
import { hasRecordRole, labelOf, recordOf } from '../../../model/record.js';
import { groupBy, runsOf } from '../../../model/sequence.js';
import { quoted } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { counted, countedAlike, showsRef, wordsOf } from '../../wording/node.js';
import { type Entry, fixedEntry } from '../budget.js';
import { costOf, joined, type Line, line, type Span, spans, summaryOf, titleOf } from '../document.js';
import { type FitOptions, fitParts, fitWhole, wholeCost } from '../layout/fit.js';
import { isCrowded } from '../layout/line.js';
import { amountOf, measure } from '../layout/measure.js';
import { byPriority, childPart, childrenOf, LONG_LIST, type Part, sample, topParts } from '../layout/parts.js';
import {
  containerTitle,
  exactPlaceOf,
  neighbourBefore,
  neighbourTitle,
  placeOfNew,
  recordAround,
  recordTitle,
  type Step,
  sectionOf,
} from '../scene.js';
import { oldestOf } from '../transcript.js';
import { repeatsOffScreen } from './edits.js';

/** Changes that are told together, and their nodes in reading order. */
interface Siblings {
  changes: Change[];
  nodes: TreeNode[];
}

/** Up to this many moves among siblings are told one by one. */
const MAX_MOVES = 2;
/** Up to this many removed siblings get a line each. */
const MAX_REMOVAL_LINES = 4;
/** Up to this many are named, on one line. */
const MAX_NAMED_NODES = 12;
const MAX_REMOVED_CHARS = 100;
/** Enough for what has a ref, or is too long to be quoted anyway. */
const MAX_REMINDER_CHARS = 40;

/** Content that costs less than this is printed whole, on screen or not. */
const MAX_UNSAMPLED_TOKENS = 120;
/** `back as before` must save this share of the tokens, since looking back is an effort too. */
const MIN_RETURN_SAVING = 0.4;

export const isStructural = ({ within, refs }: Change): boolean => within !== undefined && refs !== undefined;
export const isAddition = ({ type }: Change): boolean => type === 'element_added' || type === 'text_added';
const isRemoval = ({ type }: Change): boolean => type === 'element_removed' || type === 'text_removed';

export function structureEntries(changes: readonly Change[], step: Step): Entry[] {
  const repeats = repeatsOffScreen(changes, step);
  const kept = changes.filter((change) => !repeats.has(change));
  const told = [...groupBy(kept, ({ within }) => within)].flatMap(([ref, own]) => {
    const container = step.after.tree.get(ref) ?? step.after.tree.root;
    const [removals, added] = [own.filter(isRemoval), adjacentRuns(own.filter(isAddition), step.after.tree)];
    if (isResorted(own, added, container, step)) return [relisting(own, container, step)];
    return [
      ...(removals.length > 0 ? [removal(removals, container, step, added.length > 0)] : []),
      ...added.map((run) => addition(run, container, step)),
      ...own.filter((change) => !isRemoval(change) && !isAddition(change)).map((it) => move(it, container, step)),
    ];
  });
  return [...told, ...repeats.values()];
}

/** Siblings may differ in their parent, since dom-diff looks through wrappers that came or went. */
function inReadingOrder(changes: Change[], tree: TreeIndex): TreeNode[] {
  const pathTo = (node: TreeNode): number[] => [...tree.lineage(node)].map((it) => tree.positionOf(it)).reverse();
  const placed = changes.flatMap(({ refs }) => tree.all(refs).map((node) => ({ node, path: pathTo(node) })));
  placed.sort(({ path: a }, { path: b }) => a.reduce((order, step, at) => order || step - (b[at] ?? -1), 0));
  return placed.map(({ node }) => node);
}

/** The nodes in runs of neighbours, each of which has one place. Text and elements side by side are one run. */
function adjacentRuns(changes: Change[], tree: TreeIndex): Siblings[] {
  const changeOf = new Map(changes.flatMap((change) => change.refs?.map((ref) => [ref, change] as const) ?? []));
  const isNext = (node: TreeNode, last: TreeNode) =>
    tree.parentOf(node)?.children?.[tree.positionOf(node) - 1] === last;
  const runs = runsOf(inReadingOrder(changes, tree), isNext);
  return runs.map((nodes) => ({ nodes, changes: [...new Set(nodes.flatMap(({ ref }) => changeOf.get(ref) ?? []))] }));
}

/** Whether a list was sorted or filtered, so that the agent needs to see it as it now is. */
function isResorted(changes: Change[], runs: Siblings[], container: TreeNode, { before, after }: Step): boolean {
  const added = runs.flatMap(({ nodes }) => nodes);
  // A message under a field is not one of a list: it needs its place.
  const isListed = (node: TreeNode): boolean => Boolean(node.control) || recordOf(node, after.tree) === node;
  if (runs.length > 1 && added.length > MAX_NAMED_NODES && added.every(isListed)) return true;
  const hasSurvivors = (container.children?.length ?? 0) > added.length;
  return changes.some((change) => {
    const { type, refs = [] } = change;
    if (type === 'elements_reordered') return refs.length > MAX_MOVES;
    return isRemoval(change) && hasSurvivors && refs.length > MAX_NAMED_NODES && countedAlike(before.tree.all(refs));
  });
}

/** `~ e6 table: 499 rows gone; now:` and what is left. */
function relisting(changes: Change[], container: TreeNode, step: Step): Entry {
  const { before, after } = step;
  const amount = (nodes: TreeNode[]): string => countedAlike(nodes) ?? counted(nodes.length, 'element');
  const refsOf = (test: (change: Change) => boolean): string[] =>
    changes.filter(test).flatMap(({ refs }) => refs ?? []);
  const removed = before.tree.all(refsOf(isRemoval));
  const added = after.tree.all(refsOf((change) => isAddition(change) || change.type === 'element_moved'));
  const reordered = after.tree.all(refsOf(({ type }) => type === 'elements_reordered'));
  const peers = container.children?.filter((it) => it.role === reordered[0]?.role && before.tree.has(it.ref)) ?? [];
  const facts = [
    removed.length > 0 && `${amount(removed)} gone`,
    added.length > 0 && `${amount(added)} new`,
    reordered.length > 0 && (peers.length > reordered.length + 2 ? `${amount(reordered)} moved` : 'reordered'),
  ];
  const words = spans`${containerTitle(container, after.tree)}: ${facts.filter(Boolean).join(', ')}; now:`;
  const tops = (isBrief: boolean): Part[] => {
    const parent: Part = { node: container, form: 'headed', depth: 0, position: 0, isBrief };
    return childrenOf(parent).map((_, position) => ({ ...childPart(parent, position), parent: undefined }));
  };
  const heading = line('change', words, { mark: '~', isVague: true });
  // A few new rows are worth their tokens off screen too.
  const onlyInView = added.length === 0 || added.length > MAX_NAMED_NODES;
  return blockEntry({ changes, tops, holder: container, heading, onlyInView }, step);
}

function addition({ changes, nodes }: Siblings, container: TreeNode, step: Step): Entry {
  const { tree, state } = step.after;
  const floats = nodes.some((node) => isDialog(node) || state.modal?.refs.includes(node.ref));
  const isAllNew = nodes.length === container.children?.length && nodes.length > 1;
  const usual = floats || isAllNew ? undefined : placeOfNew(nodes, step);
  const isRevealed = container.control && step.before.tree.get(container.ref)?.name && !container.name;
  const where =
    (isRevealed && spans`in ${summaryOf(container, 40)}`) ||
    usual ||
    (step.isOtherView ? exactPlaceOf(nodes[0] as TreeNode, tree) : undefined);
  const place = where && spans` (${where})`;
  const tops = (isBrief: boolean): Part[] => topParts(nodes, container, tree, isBrief);
  const whole = blockEntry({ changes, tops, holder: container, mark: '+', place }, step);
  const back = returnLine(nodes, place, step);
  return back && costOf([back]) <= (1 - MIN_RETURN_SAVING) * whole.cost ? fixedEntry([back], whole) : whole;
}

/** One line for nodes that went lately and are back as the agent last read them. */
function returnLine(nodes: TreeNode[], place: Span[] | undefined, { view }: Step): Line | undefined {
  // Rows that a filter lets through again are an answer, and are printed.
  const recalled = nodes.some(hasRecordRole) ? undefined : view.returning(nodes);
  if (!recalled) return undefined;
  const only = nodes.length === 1 ? nodes[0] : undefined;
  const inner = recalled.flatMap(({ node }) => (node !== only && (node.name || showsRef(node)) ? node : []));
  const ends = [...new Set([inner[0], inner.at(-1)])].flatMap((node) => (node ? titleOf(node, 30) : []));
  if (ends.length === 0) return undefined;
  const subject = only && (only.role !== 'group' || only.name) && spans`${titleOf(only, 40)} `;
  const pointer = { step: oldestOf(recalled).step, text: ' as before, same refs' };
  return line('pointer', spans`${subject}back${pointer}: ${joined(ends, ' … ')}${place}`, { mark: '+', recalled });
}

function move(change: Change, container: TreeNode, { after: { tree, inView } }: Step): Entry {
  const nodes = tree.all(change.refs);
  const lines = nodes.map((node) => {
    const neighbour = neighbourBefore(node, tree);
    const place = neighbour ? spans`after ${neighbourTitle(neighbour, tree)}` : 'first';
    const needsSection = change.type === 'element_moved' && neighbour?.role !== 'heading';
    const section = needsSection && spans` ${sectionOf(node, tree) ?? spans`in ${containerTitle(container, tree)}`}`;
    const subject = (!node.control && node.children && recordTitle(node)) || summaryOf(node);
    return line('change', spans`${subject} moved: now ${place}${section}`, { mark: '~', isVague: true });
  });
  return fixedEntry(lines, { changes: [change], anchor: container, inView: nodes.some(({ ref }) => inView.has(ref)) });
}

/** The agent has seen what went, so it is only named. If it `isReplaced`, the next line names the record. */
function removal(changes: Change[], anchor: TreeNode, step: Step, isReplaced: boolean): Entry {
  const nodes = inReadingOrder(changes, step.before.tree);
  const lines =
    nodes.length <= MAX_REMOVAL_LINES
      ? nodes.map((node) => removalLine(node, isReplaced ? undefined : anchor, step))
      : [line('change', bulkRemovalWords(nodes, anchor, step), { mark: '-', isVague: true })];
  return fixedEntry(lines, { changes, anchor, inView: nodes.some(({ ref }) => step.before.inView.has(ref)) });
}

function removalLine(node: TreeNode, within: TreeNode | undefined, step: Step): Line {
  const { before, after, target } = step;
  const isCut = !node.name && wordsOf([node], MAX_REMOVED_CHARS).length > MAX_REMOVED_CHARS;
  const size = isCut && measure(node).lines > 2 && ` (${counted(measure(node).lines, 'line')})`;
  const isRecord = recordOf(node, before.tree) === node;
  const inRecord = within && recordAround(within, isRecord, step);
  // "Required" may stand under several fields.
  const field = isText(node) ? neighbourBefore(node, before.tree) : undefined;
  const isUnderField = field?.control && field.role !== 'link' && field.ref !== target && after.tree.has(field.ref);
  const place = inRecord
    ? spans` (in ${inRecord})`
    : isUnderField && spans` (after ${neighbourTitle(field, before.tree)})`;
  const isVague = isCut && !showsRef(node) && !isRecord;
  const limit =
    isVague || showsRef(node) || before.state.modal?.refs.includes(node.ref) ? MAX_REMINDER_CHARS : MAX_REMOVED_CHARS;
  return line('change', spans`${summaryOf(node, limit)}${size}${place}`, { mark: '-', isVague });
}

function bulkRemovalWords(nodes: TreeNode[], within: TreeNode, { after }: Step): Span[] {
  const from = spans`from ${containerTitle(within, after.tree)}`;
  const alike = countedAlike(nodes);
  const nameOf = (node: TreeNode) => ({ node, text: quoted(labelOf(node) || wordsOf([node], 30), 30), hasRef: false });
  if (alike)
    return spans`${alike} ${from}${nodes.length <= MAX_NAMED_NODES && spans`: ${joined(nodes.map(nameOf), ',')}`}`;
  const first = nodes.slice(0, MAX_REMOVAL_LINES - 1).map((node) => summaryOf(node, 40, false));
  return spans`${amountOf(nodes)} ${from}: ${joined(first, ', ')} …`;
}

interface Block extends Pick<FitOptions, 'holder' | 'mark'> {
  changes: Change[];
  /** The content, said briefly or in full. */
  tops(isBrief: boolean): Part[];
  /** A line of its own before the content. */
  heading?: Line;
  /** Goes at the end of the first line. */
  place?: Span[];
  /** The agent has had the content before, so what is off screen is only counted. */
  onlyInView?: boolean;
}

/** An entry that prints part of the page. */
export function blockEntry(block: Block, { after: { inView, tree } }: Step): Entry {
  const { changes, holder, mark, place } = block;
  const inFull = block.tops(false);
  const opening = block.heading ? [block.heading] : [];
  const overhead = costOf(place ? [...opening, line('content', place)] : opening);
  const whole = inFull.reduce((sum, top) => sum + wholeCost(top) + 2, 0);
  const isSampled = block.onlyInView && whole > MAX_UNSAMPLED_TOKENS;
  const role = inFull[0]?.node.role;
  const isLongList = inFull.length > LONG_LIST && role !== 'text' && inFull.every(({ node }) => node.role === role);

  const content = (budget: number): Line[] => {
    const tops = Number.isFinite(budget) ? block.tops(true) : inFull;
    const style = { omitsRoles: Number.isFinite(budget) && isCrowded(tree.root) };
    const options = { budget, inView, holder, mark, style };
    // What a shape saves on a long list is not spent on more of its rows off screen.
    const all = isSampled || (isLongList && whole > budget) ? undefined : fitWhole(tops, options);
    const wanted = isSampled || isLongList ? sample(tops, inView) : byPriority(tops, { inView });
    return all ?? fitParts(tops, { ...options, wanted });
  };
  return {
    changes,
    anchor: holder,
    inView: inFull.some(({ node }) => inView.has(node.ref)),
    cost: overhead + (isSampled ? costOf(content(Number.POSITIVE_INFINITY)) : whole),
    print: (budget) => [
      ...opening,
      ...content(budget - overhead).map((it, at) =>
        at === 0 && place ? { ...it, spans: [...it.spans, ...place] } : it,
      ),
    ],
  };
}
