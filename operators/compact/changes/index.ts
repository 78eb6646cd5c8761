// Tells how one scene differs from another that the agent knows: after an action, and after a page loads again.
import type { Change, DomDiff } from '../../../model/diff.js';
import { labelOf } from '../../../model/record.js';
import { groupBy } from '../../../model/sequence.js';
import type { PageState } from '../../../model/state.js';
import { printable } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import { unseenWords } from '../../wording/event.js';
import { counted, showsRef } from '../../wording/node.js';
import { countedEntry, type Entry, fitEntries, fixedEntry } from '../budget.js';
import {
  costOf,
  type Line,
  line,
  type Mention,
  mentionsIn,
  refOf,
  spans,
  status,
  titleOf,
  toldIn,
} from '../document.js';
import { membersOf } from '../layout/bundles.js';
import { fitParts } from '../layout/fit.js';
import { isCrowded, isInput } from '../layout/line.js';
import { lineParts, nodesOf, type Part, topPart } from '../layout/parts.js';
import { findingSpans } from '../look/layout.js';
import { holderOf, reachable, type Step } from '../scene.js';
import { dialogLines, tabLines } from '../status.js';
import { editEntries, isEdit } from './edits.js';
import { byNameLine, newRefsLine } from './new-refs.js';
import { blockEntry, isStructural, structureEntries } from './structure.js';

export type Differences = Pick<DomDiff, 'changes' | 'successors'>;

/** Changes whose `detail` is their line. */
const PLAIN_TYPES = new Set(['url_changed', 'title_changed', 'scroll_changed', 'selection_changed']);
/** Changes to the page's state, which a keyframe shows by itself. */
const STATE_TYPES = new Set([...PLAIN_TYPES, 'page_changed', 'focus_changed', 'modal_opened', 'modal_closed']);
const MAX_EVENTS_PER_TYPE = 6;
/** Enough for the shortest form of the new refs. */
const COUNT_RESERVE_TOKENS = 14;
/** Past this many new refs, those off screen are only counted. */
const MAX_LISTED_REFS = 12;
const MAX_RENEWED_REFS = 6;
/** So few lines cost less in full than with their shape, or with the rest of their bar. */
const MAX_FULL_LINES = 3;

/** All that a step changed in its page. No lines means that there is nothing to report. */
export function deltaLines(differences: Differences, step: Step, budget: number): Line[] {
  const { before, after } = step;
  const has = (type: Change['type']): boolean => differences.changes.some((change) => change.type === type);
  const tabsChanged = JSON.stringify(tabLines(before.state)) !== JSON.stringify(tabLines(after.state));
  const blocked = after.state.modal?.refs.length ? 'the page behind is blocked' : 'the page is blocked by an overlay';
  const blocking = has('modal_opened') ? blocked : has('modal_closed') && 'the page is unblocked';
  const standing = [...status(blocking), ...(tabsChanged ? tabLines(after.state) : []), ...dialogLines(after.state)];
  const left = budget - costOf(standing);
  const lines = changeLines(differences, step, left, has('modal_closed'));
  const focus = has('focus_changed') ? focusLines(step, toldIn(lines)) : [];
  return [...lines, ...(costOf([...lines, ...focus]) <= left ? focus : []), ...standing];
}

/** `wasHidden`: the earlier scene was not in view just now, so all that is on screen may be new to the agent. */
export function changeLines(differences: Differences, step: Step, budget: number, wasHidden: boolean): Line[] {
  const { changes, successors = {} } = differences;
  const order = new Map(changes.map((change, at) => [change, change.type === 'scroll_changed' ? -1 : at]));
  const placeOf = (entry: Entry): number => order.get(entry.changes[0] as Change) ?? changes.length;
  const entries = [
    ...eventEntries(changes, step.after.state),
    ...plainEntries(changes, step),
    ...structureEntries(changes.filter(isStructural), step),
    ...editEntries(changes.filter(isEdit), step),
    ...modalEntries(changes, step),
  ].sort((a, b) => placeOf(a) - placeOf(b));

  const available = budget - (Object.keys(successors).length > 0 ? COUNT_RESERVE_TOKENS : 0);
  const body = fitEntries(entries, available, step.after.tree);
  const fresh = unseenLeaves(step, new Set(toldIn(body)), successors, wasHidden);
  const lines = [...body, ...(fresh.length > 0 ? inViewLines(fresh, step, available - costOf(body)) : [])];
  return [...lines, ...successorLines(successors, step, new Set(toldIn(lines)), budget - costOf(lines))];
}

/** Whether a reader could tell just which of the nodes that they know each line is about. */
export function areExact(lines: readonly Line[], { before, view }: Step): boolean {
  const twins = groupBy(view.all(), ({ node }) => `${node.role} ${node.name}`);
  const isCertain = ({ node, hasRef }: Mention, { mark }: Line): boolean => {
    // What is new cannot be placed by a node that was only counted.
    if (mark === '+' && !view.knows(node)) return false;
    const old = before.tree.get(node.ref) ?? node;
    return (
      hasRef ||
      (old.children ? labelOf(old) === labelOf(node) : (twins.get(`${old.role} ${old.name}`)?.length ?? 0) < 2)
    );
  };
  return lines.every((it) => {
    const earlier = it.mark && !it.event ? mentionsIn([it]).filter(({ node }) => before.tree.has(node.ref)) : [];
    // A change that is only counted may be one that the others rely on.
    return !it.isVague && !it.missed && (earlier.length === 0 || earlier.some((mention) => isCertain(mention, it)));
  });
}

/** Entries for what no view of the page would show: browser events, text that came and went, and a user's own changes. */
export function eventEntries(changes: readonly Change[], { dialog }: PageState): Entry[] {
  const isStillOpen = ({ event }: Change): boolean =>
    event?.type === 'dialog_opened' && event.dialog.type === dialog?.type && event.dialog.message === dialog.message;
  const events = changes.filter(
    (change) => !STATE_TYPES.has(change.type) && !isEdit(change) && !isStructural(change) && !isStillOpen(change),
  );
  // A page's blocked trackers must not push out the word that the agent's own link was blocked.
  const kindOf = ({ type, event }: Change): string => (event?.type === 'blocked' && event.what === 'page' ? '' : type);
  const overflow = new Set([...groupBy(events, kindOf).values()].flatMap((alike) => alike.slice(MAX_EVENTS_PER_TYPE)));
  return events.map((change) => {
    const { event, detail } = change;
    const unseen = event?.type === 'unseen_change' ? event : undefined;
    const words = unseen?.node ? spans`${titleOf(unseen.node, 40)}${unseenWords(unseen)}` : printable(detail);
    const found = event?.type === 'layout_finding' && findingSpans(event.finding, event);
    const own = line('event', found || words, { mark: unseen || event?.type === 'restyled' ? '~' : '!', event });
    return overflow.has(change) ? countedEntry(change) : fixedEntry([own], { changes: [change], inView: true });
  });
}

function plainEntries(changes: readonly Change[], { after, target, isScroll }: Step): Entry[] {
  // Typing over a selection or clicking it away is not worth a line, nor is a pane that scrolled to reach a target.
  const isImplied = ({ type, ref, after: now }: Change): boolean =>
    target !== undefined &&
    (type === 'scroll_changed'
      ? ref !== undefined && !isScroll && changes.some(isStructural)
      : type === 'selection_changed' && !now && changes.length > 1);
  const about = { anchor: after.tree.root, inView: true };
  return changes
    .filter((change) => PLAIN_TYPES.has(change.type) && !isImplied(change))
    .map((change) => fixedEntry([line('change', printable(change.detail))], { ...about, changes: [change] }));
}

/** What is on top of the page, if it was in the tree already and so is not among the additions. */
function modalEntries(all: readonly Change[], step: Step): Entry[] {
  const { before, after } = step;
  const changes = all.filter(({ type }) => type === 'modal_opened');
  const onTop = reachable(after).filter((node) => node !== after.tree.root && before.tree.has(node.ref));
  if (changes.length === 0 || onTop.length === 0) return [];
  const tops = (isBrief: boolean): Part[] => onTop.map((node) => topPart(node, after.tree, isBrief));
  return [blockEntry({ changes, tops, holder: after.tree.root, heading: line('change', 'on top:') }, step)];
}

/** Focus on what was acted on is what the agent expects, and is not told. */
function focusLines({ after, target }: Step, told: readonly TreeNode[]): Line[] {
  const node = after.tree.get(after.state.focused_ref);
  if (!node || node === after.tree.root || [...after.tree.lineage(after.tree.get(target))].includes(node)) return [];
  const words = told.includes(node) && showsRef(node) ? refOf(node) : titleOf(node, 30, true);
  return [line('status', spans`focus on ${words}`, { told: node.control ? [node] : [] })];
}

/**
 * What has come on screen that the agent has not been shown, apart from additions. An agent that scrolled to look is
 * told what is on screen for the first time, even if a keyframe had it.
 */
function unseenLeaves(
  { before, after, view, isScroll }: Step,
  told: ReadonlySet<TreeNode>,
  successors: Record<string, string>,
  wasHidden: boolean,
): TreeNode[] {
  const formerRefs = new Map(Object.entries(successors).map(([old, now]) => [now, old]));
  return after.tree.all([...after.inView]).filter((node) => {
    const ref = formerRefs.get(node.ref) ?? node.ref;
    if (node.children || told.has(node) || (before.inView.has(ref) && !wasHidden) || !before.tree.has(ref))
      return false;
    return !view.wasOnScreen(ref) && (isScroll || !view.get(ref)?.isWhole);
  });
}

function inViewLines(leaves: readonly TreeNode[], { after, noisy }: Step, budget: number): Line[] {
  const { tree } = after;
  const onPath = tree.withAncestors(leaves.map(({ ref }) => ref));
  const enters = ({ ref }: TreeNode): boolean => onPath.has(ref) && !noisy.has(ref);
  const roots = reachable(after);
  const topsOf = (nodes: TreeNode[], isBrief: boolean): Part[] => nodes.map((node) => topPart(node, tree, isBrief));
  const inFull = [...lineParts(topsOf(roots, false), enters)];
  const isBrief = inFull.length > MAX_FULL_LINES && Number.isFinite(budget);
  const parts = isBrief ? [...lineParts(topsOf(roots, true), enters)] : inFull;
  if (parts.length === 0) return [];
  const members = parts.flatMap(({ node }) => membersOf(node));
  const holder = holderOf(members, tree);
  const rest = (missed: number): Line[] =>
    missed > 0 ? [line('count', spans`… ${counted(missed, 'more line')} in view in ${refOf(holder)}`, { missed })] : [];

  // The containers around the innermost one would only repeat what the agent knows.
  const container = holderOf(tree.all(parts.map((part) => (part.parent ?? part).node.ref)), tree);
  const isReachable = [...tree.lineage(container)].some((node) => roots.includes(node));
  const tops = topsOf(isReachable ? [container] : roots, isBrief);
  const heading = line('change', 'now in view:');
  const left = budget - costOf([heading, ...rest(parts.length)]);
  const wanted = lineParts(tops, enters);
  const style = { omitsRoles: isBrief && isCrowded(tree.root) };
  const lines = fitParts(tops, { budget: left, inView: new Set(), holder, wanted, style, counts: false });
  const printed = new Set(toldIn(lines));
  const missed = parts.filter((part) => !nodesOf(part).some((node) => printed.has(node))).length;
  if (missed < parts.length) return [heading, ...lines, ...rest(missed)];
  return costOf(rest(missed)) <= budget ? rest(missed) : [];
}

function successorLines(
  successors: Record<string, string>,
  { after, view }: Step,
  told: ReadonlySet<TreeNode>,
  budget: number,
): Line[] {
  const all = Object.entries(successors).flatMap(([former, ref]) => {
    const [old, node] = [view.get(former), after.tree.get(ref)];
    // A control that the agent knows only by its name has no ref to renew.
    return node && showsRef(node) && old && (old.hasRef || !node.name) && !told.has(node) ? [{ old, node }] : [];
  });
  if (all.length === 0) return [];
  // Where much has been drawn again, hardly one of its new refs is ever used.
  const isBrief = all.length > MAX_RENEWED_REFS && Number.isFinite(budget) && isCrowded(after.state.tree);
  const byName = isBrief && [byNameLine(all, view)];
  if (byName && costOf(byName) <= budget && !all.some(({ node }) => isInput(node) && !node.name)) return byName;
  const nodes = all.map(({ node }) => node);
  const holder = refOf(holderOf(nodes, after.tree));
  const listed = all.filter(({ node }) => all.length <= MAX_LISTED_REFS || after.inView.has(node.ref));
  const write = (): Line[] => [
    newRefsLine(listed, view, all.length > listed.length && spans`… ${all.length - listed.length} more in ${holder}`),
  ];
  while (listed.length > 0 && costOf(write()) > budget) listed.length = Math.floor(listed.length * 0.8);
  return write();
}
