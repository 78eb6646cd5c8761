// The one line builder: a node and all that it holds, as spans.
import { isCell, isPlain, isText } from '../../../model/node-kinds.js';
import { cellsOf, isHeaderRow } from '../../../model/record.js';
import { groupBy, runsOf } from '../../../model/sequence.js';
import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import {
  counted,
  looks,
  ownWords,
  plural,
  roleWord,
  type Style,
  showsRef,
  states,
  wordsOf,
} from '../../wording/node.js';
import { joined, type Line, line, type Mention, refOf, type Span, spans } from '../document.js';
import { isMereHolder, isPressable, itemsOf, measure, withoutDefaults } from './measure.js';
import type { Series } from './series.js';

export interface LineStyle extends Style {
  /** Says what repeats only once. Otherwise every node is printed, with its role and its ref. */
  isBrief?: boolean;
  series?: Series | undefined;
  isInCell?: boolean;
  /** Leaves out the roles of links and buttons. */
  omitsRoles?: boolean;
  /** Controls that are given by their names alone. */
  byName?: ReadonlySet<TreeNode>;
}

/** Containers whose role adds nothing to their content when that is on one line. */
const SILENT_ROLES = new Set(['group', 'listitem', 'paragraph']);
/** From this many controls in a row, their role is said once. */
const MIN_RUN = 3;
/** More nameless controls in a row than this are given by the first and the last. */
export const MAX_LISTED_REFS = 12;
/** More cells than this, or more ranges to list, are a picture such as a heat map, and not things to choose from. */
const MAX_CELLS = 300;
const MAX_RANGES = 80;
const MIN_CROWD = 30;
const MIN_LONG_TOOLBAR = 8;

/** It is the likeliest to be used next, so its ref is always spelled out. */
export const isInput = ({ role }: TreeNode): boolean => role === 'textbox' || role === 'searchbox';

/** On a page with this many controls, a token or two for each of them adds up. */
export const isCrowded = (page: TreeNode): boolean => measure(page).controls >= MIN_CROWD;

/** The controls that need no ref, since no other on the page has their name. */
export function soleNamed(tree: TreeNode): TreeNode[] {
  const controls = [...descendants(tree)].filter(({ control, name }) => control && name);
  const namesakes = [...groupBy(controls, ({ name }) => name?.toLowerCase()).values()];
  return namesakes.flatMap((all) => (all.length === 1 ? all.filter((it) => !isInput(it)) : []));
}

/** What a crowded page leaves out. Few of a long toolbar's buttons are ever used, and its role says what they are. */
export function briefStyle(page: TreeNode): LineStyle {
  if (!isCrowded(page)) return {};
  const bars = [...descendants(page)].filter((it) => it.role === 'toolbar' && measure(it).controls >= MIN_LONG_TOOLBAR);
  const tools = new Set(bars.flatMap((bar) => [...descendants(bar)]).filter((it) => isPressable(it) && !it.children));
  return { omitsRoles: true, byName: new Set(tools.size > 0 ? soleNamed(page).filter((it) => tools.has(it)) : []) };
}

const isWordsOnly = (node: TreeNode, { series, byName }: LineStyle): boolean =>
  Boolean(isText(node) || series?.repeated?.has(node) || byName?.has(node));

function needsNoRole(node: TreeNode, { series, omitsRoles, isBrief }: LineStyle): boolean {
  // These roles say no more than a ref does.
  if (isBrief && (node.name ? node.role === 'clickable' : node.role === 'group' && node.scrollable)) return true;
  if (!series)
    return Boolean(omitsRoles && (node.name ? isPressable(node) : node.children && node.role === 'clickable'));
  return node.name ? isPressable(node) || isCell(node) : node.role === 'clickable';
}

/** What a node says of itself, without its children. */
export function headOf(node: TreeNode, style: LineStyle = {}, hasRef = showsRef(node)): Mention {
  const said = style.isBrief ? withoutDefaults(node) : node;
  const words = style.series?.shortNames.get(node) ?? said.name;
  const name = words ? quoted(words, style.limit) : '';
  const rest = states(said, style);
  if (isWordsOnly(node, style) || (isCell(node) && !hasRef && (name || !node.children)))
    return { node, text: (name || '""') + rest, hasRef: false };
  const role = hasRef && needsNoRole(node, style) ? '' : roleWord(node);
  return { node, text: [hasRef && node.ref, role, name].filter(Boolean).join(' ') + rest, hasRef };
}

/** A whole subtree as a line of its own. A row that is indented under its table needs no role. */
export function wordsOfLine(node: TreeNode, style: LineStyle, isIndented = false): Span[] {
  const content = contentOf(node, style);
  if (node.children && node.role === 'row' && isPlain(node))
    return spans`${isHeaderRow(node) ? 'columns ' : !isIndented && 'row '}${content}`;
  if (content.length === 0) return [headOf(node, style)];
  return isSilent(node, style) || (style.series && isPlain(node)) ? content : spans`${headOf(node, style)}: ${content}`;
}

/** The line of these words, which tell all of `nodes`. If `limit` has cut any text, it says where the rest is. */
export function contentLine(words: Span[], nodes: readonly TreeNode[], holder: TreeNode, limit?: number): Line {
  const told = nodes.flatMap((node) => (node.children ? [...descendants(node)] : node));
  if (limit === undefined) return line('content', words, { told });
  const excess = ({ name = '', value = '' }: TreeNode): number =>
    Math.max(0, name.length - limit) + Math.max(0, value.length - limit);
  const cut = told.filter((node) => excess(node) > 0);
  const characters = cut.reduce((sum, node) => sum + excess(node), 0);
  const rest = characters > 0 && spans` … ${characters} more characters in ${refOf(holder)}`;
  return line('content', spans`${words}${rest}`, { told, cut });
}

function contentOf(node: TreeNode, style: LineStyle): Span[] {
  if (!node.children) return [];
  if (node.role === 'row') {
    const [label, field, third] = cellsOf(node);
    // In a form that is laid out as a table, the first cell is the name of the field in the second.
    const isLabel = label?.name && !label.control && !third && field?.children?.[0]?.name === label.name;
    if (style.isBrief && isLabel && field.children?.[0]?.control) return cellWords(field, { ...style, isInCell: true });
    const cells = cellsOf(node).map((cell, at, all) =>
      style.isBrief && continuesHeader(cell, all[at - 1]) ? [] : cellWords(cell, { ...style, isInCell: true }),
    );
    return joined(cells.slice(0, cells.findLastIndex(({ length }) => length > 0) + 1), ',');
  }
  const items = style.isBrief ? itemsOf(node).filter((it) => !style.series?.shared?.has(it)) : node.children;
  const runs = style.isBrief ? controlRuns(items, style) : items.map((child) => [child]);
  // `","` is one token, and `" "` is two. In a row, a comma would end the cell.
  const isBare = ([it]: TreeNode[]): boolean =>
    Boolean(style.isBrief && !style.isInCell && it && isWordsOnly(it, style));
  const gap = (last: TreeNode[], next: TreeNode[]): string => {
    // A ref with no role would seem to be one more of the `checkboxes` before it.
    if (last.length > 1 && needsNoRole(next[0] as TreeNode, style)) return '; ';
    return isBare(last) && isBare(next) ? ',' : ' ';
  };
  return runs.flatMap((run, at) => spans`${at > 0 && gap(runs[at - 1] ?? [], run)}${runWords(run, node, style)}`);
}

/** A header that spans columns is in the tree once for each. */
function continuesHeader(cell: TreeNode, last: TreeNode | undefined): boolean {
  const isCopy = cell.role === 'columnheader' && last?.role === cell.role && !cell.children && !cell.control;
  return isCopy && cell.name !== undefined && cell.name === wordsOf([last]);
}

/** In a row, a cell that can be clicked needs its ref but not its role. */
function cellWords(cell: TreeNode, style: LineStyle): Span[] {
  if (style.series?.shared?.has(cell)) return [];
  if (!isCell(cell) || !cell.control || cell.children) return inlineWords(cell, style);
  return [{ node: cell, text: `${cell.ref} ${headOf(cell, style, false).text}`, hasRef: true }];
}

/** `head [content]` */
function bracketed(head: Mention, content: Span[]): Span[] {
  return content.length > 0 ? spans`${head}${head.text && ' '}[${content}]` : [head];
}

function inlineWords(node: TreeNode, style: LineStyle): Span[] {
  const content = contentOf(node, style);
  return node.children && isSilent(node, style) ? content : bracketed(headOf(node, style), content);
}

function isSilent(node: TreeNode, { isBrief }: LineStyle): boolean {
  return (
    (isBrief && (isMereHolder(node) || (node.role === 'list' && isPlain(node)))) ||
    ((SILENT_ROLES.has(node.role) || isCell(node)) && isPlain(node))
  );
}

/** It has a role and a ref, and nothing but its appearance to tell it from the next. */
export function isBlank(node: TreeNode): boolean {
  return Boolean(node.control) && !node.children && !node.name && states({ ...node, appearance: undefined }) === '';
}

function controlRuns(items: readonly TreeNode[], style: LineStyle): TreeNode[][] {
  const runs = runsOf(items, (item, last) => {
    const isAlike = last.control && item.control && last.role === item.role && isBlank(last) === isBlank(item);
    if (style.series?.repeated?.has(item)) return false;
    return isAlike && (isBlank(item) || !(style.series || needsNoRole(item, style)));
  });
  return runs.flatMap((run) => (run.length < MIN_RUN ? run.map((node) => [node]) : [run]));
}

/** `links e3 "Home" e4 "Orders" e5 "Help"`, or `365 clickables e7 to e371`. */
function runWords(run: TreeNode[], holder: TreeNode, style: LineStyle): Span[] {
  const first = run[0] as TreeNode;
  if (run.length === 1) return inlineWords(first, style);
  if (run.length > MAX_LISTED_REFS && isBlank(first)) {
    const where = rangesOf(run).length > 1 && spans` in ${refOf(holder)}`;
    return spans`${counted(run.length, roleWord(first))} ${rangeWords(run)}${where}${appearancesOf(run)}`;
  }
  const shared = run.every(({ appearance }) => appearance === first.appearance) ? first.appearance : undefined;
  const each = run.map((node) => {
    const name = node.name ? ` ${quoted(node.name, style.limit)}` : '';
    const rest = states(withoutDefaults(shared ? { ...node, appearance: undefined } : node), style);
    return bracketed({ node, text: node.ref + name + rest, hasRef: true }, contentOf(node, style));
  });
  return spans`${plural(roleWord(first))}${shared && looks({ appearance: `each ${shared}` })} ${joined(each, ' ')}`;
}

/** Of many nameless controls: ` (red square: e4 e7 to e9; the rest green square)`. */
function appearancesOf(run: readonly TreeNode[]): Span[] {
  const kinds = [...groupBy(run, ({ appearance }) => appearance)].sort(([, a], [, b]) => b.length - a.length);
  // What has no description cannot be told as a part of the rest.
  const [usual] = kinds.find(([appearance]) => !appearance) ?? kinds[0] ?? [];
  if (kinds.length === 1) return usual ? [` (each ${ownWords(usual)})`] : [];
  const others = kinds.flatMap(([words, nodes]) =>
    words && words !== usual ? { words, ranges: rangesOf(nodes) } : [],
  );
  if (run.length > MAX_CELLS || others.flatMap(({ ranges }) => ranges).length > MAX_RANGES)
    return [` (in ${kinds.length} colours or shapes)`];
  const lists = others.map(({ words, ranges }) => spans`${ownWords(words)}: ${joined(ranges.map(rangeWords), ' ')}`);
  return spans` (${joined(lists, '; ')}${usual && `; the rest ${ownWords(usual)}`})`;
}

/** Splits the nodes wherever their refs are not consecutive. */
function rangesOf(nodes: readonly TreeNode[]): TreeNode[][] {
  return runsOf(nodes, (node, last) => last.ref === `e${Number(node.ref.slice(1)) - 1}`);
}

function rangeWords(nodes: TreeNode[]): Span[] {
  const refs = nodes.map(refOf);
  return nodes.length > 2 ? spans`${refs[0]} to ${refs.at(-1)}` : joined(refs, ' ');
}
