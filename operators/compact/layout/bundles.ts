// Which siblings are printed together: the controls of a bar on one line, and the records of a series one to a line.
import { isDialog, isPicture, isPlain, isText, isWrapper } from '../../../model/node-kinds.js';
import { cellsOf, hasRecordRole, isCard, isHeaderRow } from '../../../model/record.js';
import { descendants, foldTree, type TreeNode } from '../../../model/tree.js';
import { wordsOf } from '../../wording/node.js';
import { isBlank, MAX_LISTED_REFS } from './line.js';
import { fits, isLabelOf, isLineRecord, isMereHolder, itemsOf, measure } from './measure.js';
import { FIRST_RECORDS, leavesOf, monthOf, type Series, seriesOf, WEEK } from './series.js';

/** Siblings that no element holds by themselves. It has the ref of their `parent`, which expands them. */
export interface Bundle extends TreeNode {
  parent: TreeNode;
  children: TreeNode[];
  series?: Series;
}

/** A changed word reprints its line, so a line holds no more than this. */
const MAX_BAR = { controls: 12, characters: 200, nodes: 40 };
const MAX_TOOLBAR = { controls: 24, characters: 400, nodes: 60 };
const BAR_HOLDERS = new Set(['navigation', 'toolbar', 'tablist', 'menubar', 'search', 'list', 'group']);
const BAR_ITEMS = new Set([
  'link',
  'button',
  'clickable',
  'tab',
  'menuitem',
  'option',
  'menu',
  'combobox',
  'checkbox',
  'radio',
]);
const MAX_LABEL_CHARS = 40;
/** A longer run of controls is a list, with a line for each. */
const MAX_RUN = 60;
/** Up to this many nameless controls may be a board, whose rows matter. */
const MAX_BOARD = 100;
const MAX_TICK_CHARS = 4;
/** The agent is likely to act on a shorter list, and a ref is the surest target. */
const MIN_SERIES = 8;
/** With this many in each record, most are never used, however short the list. */
const MANY_CONTROLS = 6;
/** Comparing a longer series would take more time than a step has. */
const MAX_SERIES = 300;
const MAX_PERIOD = 8;

export const isBundle = (node: TreeNode): node is Bundle => 'parent' in node;

/** The page's own nodes that a node stands for. */
export const membersOf = (node: TreeNode): TreeNode[] => (isBundle(node) ? node.children.flatMap(membersOf) : [node]);

function bundle(children: TreeNode[], parent: TreeNode, series?: Series): Bundle {
  return { ref: parent.ref, role: 'group', parent, children, series };
}

const known = new WeakMap<TreeNode, TreeNode[]>();

export function bundledChildren(node: TreeNode): TreeNode[] {
  if (isBundle(node)) return node.children;
  const children = known.get(node) ?? bundled(node.children ?? [], node);
  known.set(node, children);
  return children;
}

/** Siblings as they are printed: runs of them bundled, and the rest as they are. */
export function bundled(siblings: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  if (siblings.length > MAX_SERIES && siblings.every(({ role }) => role === 'row')) return [...siblings];
  const inBars = (least: number, most: number) => (run: TreeNode[]) =>
    run.length < least || run.length > MAX_RUN ? run : chunks(run, most).map((chunk) => bundle(chunk, parent));
  const isControl = (node: TreeNode): boolean => !isBundle(node) && isBarItem(node);
  const isTick = (node: TreeNode): boolean => isText(node) && (node.name?.length ?? 0) <= MAX_TICK_CHARS;

  const header = siblings.find(isHeaderRow);
  const isLastHeader = (node: TreeNode, at: number): boolean =>
    at > 1 &&
    at === siblings.length - 1 &&
    node !== header &&
    isHeaderRow(node) &&
    wordsOf([node]) === wordsOf([header ?? node]);

  let nodes = siblings.filter((node, at) => !isLastHeader(node, at));
  nodes = regrouped(nodes, isDayOrWeek, (run) => inMonth(run, parent));
  nodes = regrouped(nodes, blankRole, (run) => {
    const count = run.reduce((sum, node) => sum + measure(node).controls, 0);
    return count > (run.some(({ children }) => children) ? MAX_BOARD : MAX_LISTED_REFS) ? [bundle(run, parent)] : run;
  });
  nodes = regrouped(inRecords(withLabels(nodes, parent), parent), recordKind, (run) => inSeries(run, parent));
  nodes = regrouped(nodes, isControl, inBars(3, MAX_BAR.controls));
  return regrouped(nodes, isTick, inBars(6, 2 * MAX_BAR.controls));
}

/** Each run of nodes that have the same key is rewritten. Nodes with no key stay. */
function regrouped(
  nodes: readonly TreeNode[],
  keyOf: (node: TreeNode, position: number, nodes: readonly TreeNode[]) => string | boolean | undefined,
  rewrite: (run: TreeNode[]) => TreeNode[],
): TreeNode[] {
  const keys = nodes.map(keyOf);
  const result: TreeNode[][] = [];
  for (let start = 0, end = 1; start < nodes.length; start = end++) {
    while (end < nodes.length && keys[end] === keys[start]) end++;
    const run = nodes.slice(start, end);
    result.push(keys[start] ? rewrite(run) : run);
  }
  return result.flat();
}

function chunks(nodes: TreeNode[], size: number): TreeNode[][] {
  return Array.from({ length: Math.ceil(nodes.length / size) }, (_, at) => nodes.slice(at * size, (at + 1) * size));
}

function withLabels(nodes: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  const isPair = (label?: TreeNode, field?: TreeNode): boolean =>
    Boolean(label && !field?.children && isLabelOf(label, field));
  return nodes.flatMap((node, at) => {
    if (isPair(nodes[at - 1], node)) return [];
    return isPair(node, nodes[at + 1]) ? bundle(nodes.slice(at, at + 2), parent) : node;
  });
}

/** A short control that is worked with one click, or a holder of only that. */
function isBarItem(node: TreeNode): boolean {
  const { nodes, characters, controls } = measure(node);
  if (nodes > 4) return false;
  const [only, second] = isMereHolder(node) ? itemsOf(node) : [];
  if (only && !second) return isBarItem(only);
  if (characters > MAX_LABEL_CHARS + 20 || controls > 1) return false;
  return BAR_ITEMS.has(node.role) && !node.options && (Boolean(node.control) || node.expanded === false);
}

const isLabel = (node: TreeNode): boolean => isText(node) && (node.name?.length ?? 0) <= MAX_LABEL_CHARS;

/** The role of the nameless controls that are all that a subtree holds. A subtree with words is not walked. */
const blankRole = (node: TreeNode): string | undefined => (measure(node).characters === 0 ? soleRole(node) : undefined);

const soleRole = foldTree<string | undefined>((node, [first, ...others]) => {
  if (!node.children) return isBlank(node) ? node.role : undefined;
  return isWrapper(node) && others.every((role) => role === first) ? first : undefined;
});

/** How many fields and texts a subtree has, if it has nothing else but bar items. */
const barContent = foldTree<{ fields: number; texts: number } | undefined>((node, children) => {
  if (isBarItem(node) || (isPicture(node) && !node.children)) return { fields: 0, texts: 0 };
  if (node.options) return undefined;
  if (!node.children)
    return isLabel(node) ? { fields: 0, texts: 1 } : node.control ? { fields: 1, texts: 0 } : undefined;
  if (node.children.length > MAX_BAR.nodes) return undefined;
  if (!node.inline && inRecords(node.children, node).some(isBundle)) return undefined;
  const total = { fields: 0, texts: 0 };
  for (const [at, child] of children.entries()) {
    const inner = node.children[at] as TreeNode;
    if (!child || (inner.children && !isBarItem(inner) && !isMereHolder(inner))) return undefined;
    // Records keep a line each.
    if (child.texts > 0 && measure(inner).controls > 0 && isCard(node.children, at)) return undefined;
    total.fields += child.fields;
    total.texts += child.texts;
  }
  return total;
});

/** A few controls that belong together, such as tabs, or a search box with its button. */
export function isBar(node: TreeNode): boolean {
  const { controls } = measure(node);
  const most = node.role === 'toolbar' ? MAX_TOOLBAR : MAX_BAR;
  if (controls === 0 || controls > most.controls || !fits(measure(node), most)) return false;
  if (isDialog(node) || !(isMereHolder(node) || BAR_HOLDERS.has(node.role))) return false;
  const content = node.children && barContent(node);
  if (!content || content.texts > controls + 2) return false;
  return content.fields === 0 || (content.fields === 1 && controls <= 3 && content.texts === 0);
}

/** Bundles the records that have no element of their own, as in a CSS grid. */
function inRecords(nodes: readonly TreeNode[], parent: TreeNode): TreeNode[] {
  const isFlat = (node: TreeNode): boolean => !node.children && (isLabel(node) || isBarItem(node));
  return regrouped(nodes, isFlat, (run) => inPeriods(run, parent));
}

/** Splits a flat run whose roles repeat into its records. What precedes them stays. */
function inPeriods(run: TreeNode[], parent: TreeNode): TreeNode[] {
  for (let period = 2; period <= Math.min(MAX_PERIOD, run.length / 2); period++) {
    let start = run.length - period;
    while (start > 0 && run[start - 1]?.role === run[start - 1 + period]?.role) start--;
    const length = run.length - start;
    // With a part of a record left over, there is no telling where each begins.
    if (start >= period || length < 2 * period || length % period !== 0) continue;
    const roles = run.slice(-period);
    if (roles.every(({ role }) => role === roles[0]?.role)) break;
    return [...run.slice(0, start), ...chunks(run.slice(start), period).map((record) => bundle(record, parent))];
  }
  return run;
}

/** Neighbours of one kind may be a series. */
function recordKind(node: TreeNode, position: number, siblings: readonly TreeNode[]): string | undefined {
  if (!node.children || isBarItem(node) || blankRole(node) || (isBundle(node) && node.series)) return undefined;
  if (node.role === 'row')
    return measure(node).isLine && !isHeaderRow(node) ? `row of ${cellsOf(node).length}` : undefined;
  // A paragraph is read as a sentence, however like the next it is.
  const isGroup = node.role === 'group' && !node.name && (!node.inline || isCard(siblings, position));
  const isRecord = node.control || hasRecordRole(node) || isGroup || (isPlain(node) && node.children.length === 1);
  return isRecord && isLineRecord(node) ? node.role : undefined;
}

/** A title bar, a row of filters or a pager at an end of a series begins unlike its records, and is left out. */
function inSeries(run: TreeNode[], parent: TreeNode): TreeNode[] {
  const least = run.every((it) => measure(it).controls >= MANY_CONTROLS) ? FIRST_RECORDS + 1 : MIN_SERIES;
  if (run.length < least || run.length > MAX_SERIES) return run;
  const openings = run.map((record) => {
    if (record.role === 'row') return String(measure(cellsOf(record)[0] ?? record).controls);
    return record.role === 'group' ? leavesOf(record)[0]?.role : '';
  });
  const isUsual = (opening: string | undefined): boolean => openings.indexOf(opening) < openings.lastIndexOf(opening);
  const [start, end] = [openings.findIndex(isUsual), openings.findLastIndex(isUsual) + 1];
  const records = run.slice(start, end);
  if (records.length < least) return run;
  const series = seriesOf(records, { ...parent, children: records.slice(0, FIRST_RECORDS).flatMap(membersOf) });
  return [...run.slice(0, start), bundle(records, parent, series), ...run.slice(end)];
}

const daysIn = (node: TreeNode): TreeNode[] => [...descendants(node)].filter(({ name }) => name);

function isDayOrWeek(node: TreeNode): boolean {
  const { controls, nodes, rows } = measure(node);
  return controls > 0 && nodes <= 3 * WEEK + 1 && rows <= 1 && daysIn(node).every(({ name = '' }) => /\d/.test(name));
}

function inMonth(run: TreeNode[], parent: TreeNode): TreeNode[] {
  const days = run.length > 6 * WEEK ? [] : run.flatMap(daysIn);
  const month = days.length >= 4 * WEEK ? monthOf(days) : undefined;
  if (!month) return run;
  return [bundle(run.length > WEEK ? chunks(run, WEEK).map((week) => bundle(week, parent)) : run, parent, month)];
}
