// A view of the page, told in the cheapest true way: whole, with pointers at earlier views, or as one of them changed.
import type { ObserveOptions } from '../../model/action.js';
import { routeOf } from '../../model/address.js';
import type { Change } from '../../model/diff.js';
import { isCard } from '../../model/record.js';
import type { PageState } from '../../model/state.js';
import { quoted } from '../../model/text.js';
import { descendants, foldTree, type TreeNode } from '../../model/tree.js';
import type { TreeIndex } from '../../model/tree-index.js';
import { treeChanges } from '../dom-diff/tree-changes.js';
import { isChurnAcrossViews } from '../wording/ages.js';
import { positionWords } from '../wording/event.js';
import { address, showsRef } from '../wording/node.js';
import { cutToFit } from './budget.js';
import { isEdit } from './changes/edits.js';
import { areExact, changeLines, type Differences } from './changes/index.js';
import { isAddition } from './changes/structure.js';
import { costOf, type Known, type Line, line, type Rendering, refOf, type Span, spans, titleOf } from './document.js';
import { fitParts, wholeCost } from './layout/fit.js';
import { briefStyle } from './layout/line.js';
import { amountOf } from './layout/measure.js';
import { topPart } from './layout/parts.js';
import { filtered } from './look/index.js';
import { type Source, withPointers } from './pointers.js';
import { reachable, type Scene, type Step, sceneOf } from './scene.js';
import { dialogLines, tabLines } from './status.js';
import { addressOf, corrections, oldestOf, type Transcript, type View } from './transcript.js';

const MAX_TITLE_CHARS = 200;
const MAX_URL_CHARS = 200;
const MIN_SHARED_TITLE_CHARS = 12;
/** Only `+`, `-` and `~` say what is new, which is worth a few tokens. */
export const MARKS_WORTH_TOKENS = 25;
/** A page as small as this is read sooner than it is looked up. */
const MAX_REPRINTED_TOKENS = 20;
/** On the same page, up to this many new or changed nodes are printed though they are off screen. */
const MAX_NEW_NODES = 60;
/** A page under another address is taken for the last one if it has this share of its nodes, and its title. */
const MIN_KEPT_SHARE = 0.9;
/** Kept free for `: text as on the last page, except`. */
const RELATION_TOKENS = 10;
const SECRET_MASKS = /\[secret(?: \d+)?\]/g;

export interface KeyframeOptions {
  budget: number;
  detail?: ObserveOptions['detail'];
  /** The agent is only finding its way, so the tails of long lists are only counted. */
  isArrival?: boolean;
}

/** What lets a keyframe rely on earlier views. */
export interface History {
  transcript: Transcript;
  /** How many tokens back the agent is taken to remember. */
  reach: number;
  /** The step that led here. */
  step: Step;
  /** How its two scenes differ, if they are of one document. */
  differences?: Differences;
  /** What the step says of its pixels: that they differ, that they do not, or nothing. */
  pixels: 'news' | 'same' | 'unchecked';
}

/** The lines that stand around a view's content, and the content, which can be asked to hold given refs. */
function layoutOf(scene: Scene, { budget, detail, isArrival }: KeyframeOptions, target?: string) {
  const { state, tree, inView } = scene;
  const roots = reachable(scene);
  const [heading, opening] = [pageLine(state, budget), [...tabLines(state), ...dialogLines(state)]];
  const closing = [...blockedLines(state, roots[0] !== state.tree), ...cursorLines(scene, target)];
  const left = budget - costOf([heading, ...opening, ...closing]);
  const isBrief = detail !== 'full' && Number.isFinite(budget);
  const tops = filtered(roots, { detail }).map((root) => topPart(root, detail === 'min' ? undefined : tree, isBrief));
  const style = isBrief ? briefStyle(state.tree) : { full: detail === 'full' };
  const content = (kept: readonly TreeNode[] = []): Line[] => {
    const keep = tree.withAncestors(kept.map(({ ref }) => ref));
    const lines = fitParts(tops, { budget: left, inView, keep, cutsLists: isArrival, holder: state.tree, style });
    const isBlank = !state.tree.children || (lines.length === 0 && detail !== 'min');
    return isBlank ? [line('status', '(no text or controls)')] : lines;
  };
  const framed = (lines: Line[], first = heading): Line[] => [first, ...opening, ...lines, ...closing];
  return { left, content, framed };
}

/** The page as a whole: where we are, and as much of it as fits. */
export function wholeKeyframe(scene: Scene, options: KeyframeOptions): Line[] {
  const { content, framed } = layoutOf(scene, options);
  return framed(content());
}

/** The tokens of the page's whole text, with no budget. */
export function fullViewCost(state: PageState): number {
  return costOf([pageLine(state, Number.POSITIVE_INFINITY)]) + wholeCost(state.tree);
}

/** The cheapest true account of the scene after a step. */
export function cheapestKeyframe(options: KeyframeOptions, history: History): Omit<Rendering, 'kind'> {
  const { transcript, reach, step } = history;
  const { state, tree } = step.after;
  const { left, content, framed } = layoutOf(step.after, options, step.target);
  const sources = transcript.viewsOf(state.url, reach).flatMap((view) => sourceOf(view, state, history) ?? []);
  const comparison = compareWithLastVisit(sources, history);
  const isReload = comparison && !history.differences;
  const changes = isReload ? comparison.differences.changes : undefined;
  const news = newsIn((comparison?.differences ?? history.differences)?.changes ?? [], step.after);
  // The refs that the agent has for this page keep working only if the text covers them.
  const known = sources.flatMap(({ view }) => view.all().flatMap(({ node }) => tree.get(node.ref) ?? []));
  const whole = content([...known.filter(({ control }) => control), ...news]);
  const standalone = framed(whole);
  if (costOf(whole) <= MAX_REPRINTED_TOKENS) return { lines: standalone, changes };

  // Within one document, a route in the fragment is all that there is to say of the address.
  const [, page, route] = /^([^#]*)(#!?\/.*)/s.exec(state.url) ?? [];
  const url = route && history.differences && step.before.state.url.split('#')[0] === page ? route : state.url;
  const short = pageLine({ ...state, url, title: ownTitle(state, transcript.view) }, options.budget, state.url);
  const pointing = withPointers(whole, step.after, sources);
  const hasPointers = pointing.some(({ recalled }) => recalled);
  const best = hasPointers ? framed(pointing, short) : standalone;
  const told = comparison && asChanged(comparison, history, left - RELATION_TOKENS);
  const heading = told && { ...short, spans: [...short.spans, ...told.relation], recalled: told.recalled };
  const again = told && framed(told.lines, heading);
  // A text that is cut takes whatever room there is, so it says nothing about which account is cheaper.
  const price = (lines: Line[]): number => costOf(lines.filter(({ cut }) => !cut?.length));
  if (again && costOf(again) <= options.budget && price(again) <= price(best) + MARKS_WORTH_TOKENS)
    return { lines: again, standalone, changes };
  return hasPointers && costOf(best) <= options.budget
    ? { lines: best, standalone, changes }
    : { lines: standalone, changes };
}

function sourceOf(view: View, { url }: PageState, { transcript, reach }: History): Source | undefined {
  const there = addressOf(view.state.url);
  const name = view === transcript.view ? 'the last page' : address(there, url);
  // An address that is cut short may be that of several pages.
  if (view !== transcript.view && there.length > MAX_URL_CHARS) return undefined;
  return { view, name, isRemembered: ({ since }) => transcript.isWithin(since, reach) };
}

interface Comparison {
  source: Source;
  step: Step;
  differences: Differences;
}

/** Compares the scene with the view that is most likely the same page. */
function compareWithLastVisit(sources: readonly Source[], history: History): Comparison | undefined {
  const { after, noisy } = history.step;
  const { state, tree } = after;
  // Within one document, the differences from the current view are the step's own delta.
  const earlier = sources.filter(({ view }) => !(history.differences && view === history.transcript.view));
  // A form may come back under the address that it was sent to.
  const isPostedBack = ({ view }: Source): boolean =>
    view === history.transcript.view &&
    view.state.title === state.title &&
    view.all().filter(({ node }) => tree.has(node.ref)).length >= MIN_KEPT_SHARE * view.all().length;
  const source =
    earlier.find(({ view }) => addressOf(view.state.url) === addressOf(state.url)) ??
    earlier.find(({ view }) => routeOf(view.state.url) === routeOf(state.url)) ??
    earlier.find(isPostedBack);
  if (!source || isNewlyMasked(source.view.state.tree, state.tree)) return undefined;
  const { view } = source;
  const newRefs = replacements(view.state.tree, tree);
  const renamed = foldTree<TreeNode>((node, children) => {
    const isSame = !newRefs.has(node.ref) && children.every((child, at) => child === node.children?.[at]);
    return isSame ? node : { ...node, ref: newRefs.get(node.ref) ?? node.ref, children: node.children && children };
  });
  const before = sceneOf({ ...view.state, tree: renamed(view.state.tree) });
  // The action may have changed an age that has no date.
  const isNews = (ref: string): boolean =>
    tree.all([ref]).some((node) => !isChurnAcrossViews(before.tree.get(ref) ?? node, node, tree));
  const { changes, successors } = treeChanges({ before: before.tree, after: tree }, noisy, { has: isNews });
  const step = { before, after, view: view.copy(newRefs), isOtherView: true, noisy };
  const told = step.view.all().map(({ node }) => node);
  return { source, step, differences: { changes: [...changes, ...corrections(told, changes, step)], successors } };
}

/**
 * Old ref to new ref, for the texts and lone containers that have given way to others in the same place. A script
 * would have edited them, and a new document is told in the same words.
 */
function replacements(old: TreeNode, tree: TreeIndex): Map<string, string> {
  const oldRefs = new Set(Array.from(descendants(old), ({ ref }) => ref));
  const found = new Map([[old.ref, tree.root.ref]]);
  for (const parent of descendants(old)) {
    const [olds, news] = [parent.children ?? [], tree.get(found.get(parent.ref) ?? parent.ref)?.children ?? []];
    const lost = olds.length === news.length ? [...olds.entries()].filter(([, { ref }]) => !tree.has(ref)) : [];
    const isReplaced = ([at, node]: [number, TreeNode]): boolean =>
      news[at]?.role === node.role &&
      !oldRefs.has(news[at].ref) &&
      !showsRef(node) &&
      !showsRef(news[at]) &&
      (!node.children || (lost.length === 1 && !isCard(olds, at) && node.role !== 'row'));
    for (const [at, { ref }] of lost.filter(isReplaced)) found.set(ref, (news[at] as TreeNode).ref);
  }
  return found;
}

/** `as before, except` and the lines that a delta would have, if they say exactly what differs. */
function asChanged(
  { source, step, differences }: Comparison,
  { pixels }: History,
  budget: number,
): { relation: Span[]; recalled: Known[]; lines: Line[] } | undefined {
  const { before, after, view } = step;
  if (before.state.modal || after.state.modal || !view.all().every(source.isRemembered)) return undefined;
  const lines = changeLines(differences, step, budget, true);
  if (!areExact(lines, step)) return undefined;
  view.follow(differences, step, lines);
  const recalled = view.all().flatMap((known) => {
    const node = after.tree.get(known.node.ref);
    return node ? { ...known, node } : [];
  });
  if (recalled.length === 0) return undefined;
  const where = addressOf(before.state.url) === addressOf(after.state.url) ? 'before' : `on ${source.name}`;
  const what = pixels === 'unchecked' ? 'text ' : '';
  const text = `: ${what}as ${where}${lines.length > 0 || pixels === 'news' ? ', except' : ''}`;
  return { relation: [{ step: oldestOf(recalled).step, text }], recalled, lines };
}

/** What was edited, and what was added, unless there is too much of it. */
function newsIn(changes: readonly Change[], { tree }: Scene): TreeNode[] {
  const edited = tree.all(changes.filter(isEdit).flatMap(({ ref }) => ref ?? []));
  const roots = changes.filter(isAddition).flatMap(({ refs }) => tree.all(refs));
  const added = roots.flatMap((root) => [...descendants(root)]);
  return [edited, added].filter(({ length }) => length <= MAX_NEW_NODES).flat();
}

/** A text that has become a secret since has not changed, and to tell it as a change would print it again. */
function isNewlyMasked(before: TreeNode, after: TreeNode): boolean {
  const masksIn = (tree: TreeNode): string[] =>
    [...descendants(tree)].flatMap(({ name = '', href = '' }) => `${name} ${href}`.match(SECRET_MASKS) ?? []);
  const masks = masksIn(after);
  const known = new Set(masks.length > 0 ? masksIn(before) : []);
  return masks.some((mask) => !known.has(mask));
}

/** The title without the site's name, if the last page's ended with that too. */
function ownTitle({ title }: PageState, last: View | undefined): string {
  for (const { index } of title.matchAll(/ [-–—|·•»:] | [[(]/g)) {
    const ending = title.slice(index);
    if (ending.length >= MIN_SHARED_TITLE_CHARS && last?.state.title.endsWith(ending))
      return `${title.slice(0, index)}…`;
  }
  return title;
}

/** On the origin of `base`, the address is only its path. */
export function pageLine({ url, title, scroll, viewport }: PageState, budget: number, base?: string): Line {
  const position = positionWords(scroll, viewport);
  const write = (limit = MAX_TITLE_CHARS): Line => {
    const name = title && `${quoted(title, Math.min(limit, MAX_TITLE_CHARS))} `;
    const where = url.length > limit && limit < MAX_TITLE_CHARS ? quoted(url, limit) : address(url, base);
    return line('page', `page ${name}${where}${position && ` (${position})`}`);
  };
  return cutToFit(write, Math.max(title.length, url.length), Math.max(30, budget / 3));
}

function blockedLines({ modal, tree }: PageState, isLeftOut: boolean): Line[] {
  if (!modal) return [];
  const behind = spans`the page behind is blocked … ${amountOf([tree])} in ${refOf(tree)}`;
  return [line('status', isLeftOut ? behind : 'the page is blocked by an overlay')];
}

/** Focus on what was acted on is what the agent expects. */
function cursorLines({ state, tree, inView }: Scene, target?: string): Line[] {
  const focused = [state.tree.ref, target].includes(state.focused_ref) ? undefined : tree.get(state.focused_ref);
  const focus = focused && (focused.control && inView.has(focused.ref) ? refOf(focused) : titleOf(focused, 30, true));
  return [
    ...(focus ? [line('status', spans`focus on ${focus}`)] : []),
    ...(state.selection?.text ? [line('status', `selected text ${quoted(state.selection.text, 60)}`)] : []),
  ];
}
