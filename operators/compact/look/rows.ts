import type { ObserveOptions } from '../../../model/action.js';
import { isCell, isDialog, isWrapper } from '../../../model/node-kinds.js';
import { cellsOf, isCard, isHeaderRow } from '../../../model/record.js';
import type { Scan } from '../../../model/scan.js';
import { pagerAmong } from '../../../model/target/nearest.js';
import { printableJson } from '../../../model/text.js';
import { descendants, flattened, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { counted, flagWord, roleWord } from '../../wording/node.js';
import { canGoOn, isWhole, type Listing, listingsIn, unreadWords } from '../../wording/scan.js';
import { listWithin } from '../budget.js';
import { costOf, type Line, line } from '../document.js';
import { destinationOf, itemsOf, measure } from '../layout/measure.js';
import type { Scene } from '../scene.js';
import { partsOfCard, slotsOfCards } from './columns.js';

/** A table, a list, or like cards side by side. */
interface Collection {
  holder: TreeNode;
  records: TreeNode[];
  /** How much it says. Menus count for little. */
  weight: number;
  listing?: Listing | undefined;
  /** The scan that its records come from. */
  scan?: Scan;
}

interface Link {
  text: string;
  href: string;
}
type Cell = string | Link | { text: string; links: Link[] };

const MAX_OTHERS = { alone: 8, batch: 3 };
const TABLES = new Set(['table', 'grid', 'treegrid']);
const LISTS = new Set(['list', 'listbox', 'menu', 'tree', 'feed']);
const AROUND_CONTENT = new Set(['navigation', 'banner', 'contentinfo', 'complementary']);
/** How much a collection's text counts, by where it stands. */
const WEIGHTS = { menu: 0.1, besideMain: 0.3, main: 1, dialog: 2 };
const MIN_CLICKABLE_ROWS = 3;
/** A shorter link is an entry of a menu. */
const MIN_LINKED_ROW_CHARS = 40;
/** A part with this much of its series' text is a section among lesser ones. */
const SECTION_SHARE = 0.6;

/** The chief table or list among `roots` as one JSON object, with a row to a line. `find` keeps the rows that hold its words. */
export function rows(
  roots: readonly TreeNode[],
  { state, tree }: Scene,
  { find, offset = 0 }: ObserveOptions,
  budget: number,
  scans: readonly Scan[],
  isInBatch: boolean,
): Line[] {
  const [chief, ...others] = ranked(roots, tree, scans);
  const table = chief ? tableOf(chief, state.url) : { columns: undefined, cells: [] };
  // A batch is read by a model, which aims at a link by its words.
  const omitsLinks = isInBatch && table.cells.flat().some((it) => typeof it !== 'string');
  const cells = omitsLinks ? table.cells.map((row) => row.map(plain)) : table.cells;
  const { columns } = table;
  const needles = find?.toLowerCase().split(/\s+/) ?? [];
  const isWanted = (row: Cell[]): boolean => {
    const text = needles.length > 0 ? row.map(plain).join(' ').toLowerCase() : '';
    return needles.every((needle) => text.includes(needle));
  };
  // A scan began at the offset, which therefore counts all the list's rows, and not only those that `find` keeps.
  const wanted = chief?.scan
    ? cells.flatMap((row, at) => (isWanted(row) ? { row, at: offset + at } : []))
    : Array.from(cells.filter(isWanted), (row, at) => ({ row, at })).slice(offset);
  const unread = chief?.listing ? unreadWords(chief.listing, true) : [];
  // Header rows come first, and have no cells of their own.
  const recordOf = new Map(cells.map((row, at) => [row, chief?.records.at(at - cells.length)]));
  const bold = wanted.flatMap(({ row }, at) => (recordOf.get(row)?.bold ? at + 1 : []));
  const pager = chief && pagerOf(chief, others, tree);
  const about = {
    url: state.url,
    from: chief ? nameOf(chief) : 'no table or list',
    ...(unread.length > 0 && { incomplete: unread.join('; ') }),
    ...(pager && { next_button: pager.ref }),
    ...(others.length > 0 && { others: others.slice(0, isInBatch ? MAX_OTHERS.batch : MAX_OTHERS.alone).map(nameOf) }),
    ...(omitsLinks && { links: 'left out in a batch' }),
    ...(columns && { columns }),
    ...(bold.length > 0 && { bold_rows: bold }),
  };
  const json = (text: string): Line => line('content', text);
  const head = json(`${printableJson(about).slice(0, -1)},"rows":[`);
  const end = json(chief?.scan && canGoOn(chief.scan) ? `],"next_offset":${offset + cells.length}}` : ']}');
  const rest = (count: number): Line => json(`],"left_out":${count},"next_offset":${wanted.at(-count)?.at}}`);
  const all = wanted.map(({ row }) => json(`${printableJson(row)},`));
  const fitting = Number.isFinite(budget) ? listWithin(all, all.length, budget - costOf([head, end]), rest) : all;
  // Without at least one row, a reader who follows `next_offset` would never get further.
  const count = fitting.at(-1) === all.at(-1) ? all.length : Math.max(1, fitting.length - 1);
  const body = wanted
    .slice(0, count)
    .map(({ row }, at) => ({ ...json(printableJson(row) + (at < count - 1 ? ',' : '')), record: recordOf.get(row) }));
  return [head, ...body, count < all.length ? rest(all.length - count) : end];
}

/** The same table as texts alone, and what could not be read of it. */
export function plainTable(
  roots: readonly TreeNode[],
  tree: TreeIndex,
  scans: readonly Scan[],
): { columns: string[] | undefined; cells: string[][]; unread: string[] } | undefined {
  const [chief] = ranked(roots, tree, scans);
  if (!chief) return undefined;
  const { columns, cells } = tableOf(chief, 'about:blank');
  const unread = chief.listing && !isWhole(chief.listing) ? unreadWords(chief.listing, true) : [];
  return { columns, cells: cells.map((row) => row.map(plain)), unread };
}

/** What may lead to a list's next page, in the smallest part of the page around it that has one and no other table. */
function pagerOf({ holder }: Collection, others: readonly Collection[], tree: TreeIndex): TreeNode | undefined {
  const tables = others.flatMap((it) => (TABLES.has(it.holder.role) ? it.holder : []));
  for (const around of [...tree.lineage(tree.get(holder.ref))].slice(1)) {
    const nodes = [...descendants(around)];
    if (tables.some((it) => nodes.includes(it))) return undefined;
    const pager = pagerAmong(nodes, tree);
    if (pager) return pager;
  }
  return undefined;
}

function ranked(roots: readonly TreeNode[], tree: TreeIndex, scans: readonly Scan[]): Collection[] {
  const listings = listingsIn(roots, tree, scans).filter(({ node }) => node.value === undefined);
  return withListings(collectionsIn(roots), listings, tree).sort((a, b) => b.weight - a.weight);
}

/** The rows that a scan has read take the place of those that are drawn. */
function withListings(found: Collection[], listings: Listing[], tree: TreeIndex): Collection[] {
  const listingOf = ({ records }: Collection): Listing | undefined =>
    listings.find(({ node }) => [...tree.lineage(records.at(-1))].includes(node));
  const scanned = listings.flatMap((listing) => {
    const { node, scan } = listing;
    if (!scan?.rows || scan.rows.length + scan.skipped === 0) return [];
    const table = [...tree.lineage(node)].find(({ role }) => TABLES.has(role)) ?? node;
    const heads = scan.rows[0]?.role === 'row' ? [...descendants(table)].filter(isHeaderRow) : [];
    const weight = [node, ...scan.rows].reduce((sum, row) => sum + measure(row).characters, 0);
    return { holder: node, records: [...heads, ...scan.rows], weight, listing, scan };
  });
  const drawn = found.map((it) => ({ ...it, listing: listingOf(it) }));
  return [...scanned, ...drawn.filter(({ listing }) => !scanned.some((it) => it.listing === listing))];
}

function collectionsIn(roots: readonly TreeNode[]): Collection[] {
  const found: Collection[] = [];
  const hasMain = roots.some((root) => [...descendants(root)].some(({ role }) => role === 'main'));
  const pending = roots.map((node) => ({ node, share: hasMain ? WEIGHTS.besideMain : WEIGHTS.main }));
  // A selector may match the records themselves.
  const isRecord = ({ role }: TreeNode): boolean => role === roots[0]?.role && !TABLES.has(role) && !LISTS.has(role);
  if (roots.length > 1 && roots.every(isRecord))
    return [{ holder: { ref: '', role: 'list' }, records: [...roots], weight: 1 }];
  for (const { node, share: outer } of pending) {
    const share = weightIn(node) ?? outer;
    const records = recordsOf(node);
    const total = records.reduce((sum, record) => sum + measure(record).characters, 0);
    // A table that lays out the page, or a few sections of it, hold the real thing.
    const holdsCollection = (it: TreeNode): boolean => !measure(it).isLine && [...descendants(it)].some(isCollection);
    const sections = records.filter((it) => records.length < 4 || measure(it).characters > SECTION_SHARE * total);
    const isLayout = !isHeaderRow(records[0]) && sections.some(holdsCollection);
    if (records.length > 0 && !isLayout)
      found.push({ holder: node, records, weight: share * total * (TABLES.has(node.role) ? 2 : 1) });
    const taken = new Set(isLayout ? [] : records);
    for (const child of node.children ?? [])
      if (!taken.has(child) && (taken.size === 0 || !TABLES.has(node.role))) pending.push({ node: child, share });
  }
  return found;
}

function weightIn(node: TreeNode): number | undefined {
  if (AROUND_CONTENT.has(node.role) || node.role === 'menu') return WEIGHTS.menu;
  return isDialog(node) ? WEIGHTS.dialog : node.role === 'main' ? WEIGHTS.main : undefined;
}

const isCollection = (node: TreeNode): boolean => recordsOf(node).length >= 4 || TABLES.has(node.role);

function recordsOf({ role, inline, children = [] }: TreeNode): TreeNode[] {
  const isRow = (node: TreeNode): boolean => node.role === 'row';
  if (TABLES.has(role)) return flattened(children, (it) => !isRow(it) && !TABLES.has(it.role)).filter(isRow);
  if (LISTS.has(role))
    return children.length === 1 && children.every(isWrapper) ? (children[0]?.children ?? []) : children;
  const cards = children.filter((child, at) => isRow(child) || isCard(children, at));
  // Clickable words in a line are chips or a toolbar.
  const clickable = children.filter((it) =>
    it.role === 'link'
      ? !inline && (it.name?.length ?? 0) >= MIN_LINKED_ROW_CHARS
      : it.role === 'clickable' && (it.children || !inline),
  );
  const rich = clickable.filter((it) => it.children);
  const series = rich.length > 0 ? rich : clickable.length >= MIN_CLICKABLE_ROWS ? clickable : [];
  if (series.length <= Math.max(1, cards.length)) return cards.length > 1 ? cards : [];
  // The row under the pointer may be a group, and one with few parts may have them all in its name.
  const opening = rich[0]?.children?.[0]?.role;
  return children.filter(
    (it) => clickable.includes(it) || (opening && it.role === 'group' && it.children?.[0]?.role === opening),
  );
}

function nameOf({ holder, records, listing, scan }: Collection): string {
  const length = records.filter((record) => !isHeaderRow(record)).length + (scan?.skipped ?? 0);
  const count = (listing && !isWhole(listing) ? 'at least ' : '') + counted(length, 'row');
  return `${holder.ref} ${TABLES.has(holder.role) ? roleWord(holder) : 'list'}${holder.name && holder.role !== 'page' ? ` ${holder.name.slice(0, 60)}` : ''}, ${count}`.trim();
}

function tableOf({ records }: Collection, base: string): { columns: string[] | undefined; cells: Cell[][] } {
  const write = (parts: (TreeNode | undefined)[]): Cell[] => parts.map((part) => (part ? cellOf(part, base) : ''));
  if (records.every(({ role }) => role === 'row')) {
    const start = records.findIndex((row) => !isHeaderRow(row));
    const [heads, body] = start < 0 ? [records, []] : [records.slice(0, start), records.slice(start)];
    const tiers = heads.map((row) => cellsOf(row).map(textOf));
    // Pinned columns have header rows of their own.
    const names = tiers[1] && body[0] && tiers.flat().length === cellsOf(body[0]).length ? [tiers.flat()] : tiers;
    // A header of several rows names each column by all of them.
    const isRegular = names.every(({ length }) => length === names[0]?.length);
    const columns = names
      .at(-1)
      ?.map((name, at) => (isRegular ? [...new Set(names.map((row) => row[at]))].join(' ').trim() : name));
    const cells = body.map((row) => write(cellsOf(row)));
    // The last header may span more columns than any row has.
    const width = cells.reduce((most, { length }) => Math.max(most, length), 1);
    while (columns && columns.length > width && columns.at(-1) === columns.at(-2)) columns.pop();
    return { columns, cells };
  }
  const isOneCell = (record: TreeNode): boolean => !record.children || destinationOf(record) !== undefined;
  const slots = records.some(isOneCell) ? undefined : slotsOfCards(records);
  const partsAt = (record: TreeNode, at: number) =>
    slots?.map((slot) => slot[at]) ?? (isOneCell(record) ? [record] : partsOfCard(record));
  return {
    columns: undefined,
    cells: records.map((record, at) => [...write(partsAt(record, at)), ...labelsIn(record)]),
  };
}

/** A checkbox's label, where that is all that its record says. */
function labelsIn(record: TreeNode): string[] {
  const named = [...descendants(record)].filter(({ name, role }) => name && role !== 'button');
  return named.every(({ checked }) => checked !== undefined) ? named.map(({ name = '' }) => name) : [];
}

function cellOf(node: TreeNode, base: string): Cell {
  const text = textOf(node);
  const links = [...descendants(node)].flatMap((inner) => {
    const href = destinationOf(inner);
    return href === undefined ? [] : { text: textOf(inner), href: fromOrigin(href, base) };
  });
  const [only] = links;
  if (!only) return text;
  return links.length === 1 ? { text, href: only.href } : { text, links };
}

/** On the page's own origin an address is a path, which `goto` takes. */
function fromOrigin(href: string, base: string): string {
  if (!URL.canParse(href, base)) return href;
  const [url, { origin }] = [new URL(href, base), new URL(base)];
  return url.href.startsWith(`${origin}/`) && !url.pathname.startsWith('//') ? url.href.slice(origin.length) : url.href;
}

/** A field's datum is its value or its state, and not its label. */
export function textOf(node: TreeNode): string {
  if (node.checked !== undefined) return flagWord('checked', node.checked);
  if (node.value !== undefined || ['textbox', 'searchbox', 'spinbutton', 'combobox'].includes(node.role))
    return node.value ?? '';
  // A view leaves out the words that a checkbox has as its name.
  const parts = isCell(node) ? flattened(node.children ?? [], isWrapper) : [];
  const items = parts.some(({ checked }) => checked !== undefined) ? parts : itemsOf(node);
  const text = items.map(textOf).filter(Boolean).join(' ') || (node.name ?? '');
  return node.struck && text ? `~~${text}~~` : text;
}

const plain = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);
