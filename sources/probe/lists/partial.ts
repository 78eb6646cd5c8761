// Finds the lists, grids and editors that draw only a part of their content. The sign that every one of them has is a
// series of rows that fills the view, in a scroller that is blank beyond it.
import { editorSurfaceOf, linesIn } from '../mirror/editor.js';
import { ElementRecord } from '../mirror/element-record.js';
import type { Mirror } from '../mirror/mirror.js';
import { boxOf } from '../read/reach.js';
import { isEditingHost } from '../read/role.js';
import { partialFields } from './marks.js';
import { type Band, Pane } from './pane.js';

export interface PartialList {
  /** Its node stands for the list. */
  holder: ElementRecord;
  /** False when the blank space is so small that it may be padding. Only a scan can tell. */
  isCertain: boolean;
  /** How many rows the page says that it has. */
  total?: number;
  /** Absent when nothing scrolls to the rest, as in one page of a grid. */
  scrolling?: Scrolling;
}

export interface Scrolling {
  pane: Pane;
  /** The parent of the rows, or what holds an editor's lines. */
  parent: ElementRecord;
  /** The part of the pane's content that the list takes up, if not all. */
  sheet?: ElementRecord;
  isText: boolean;
}

export const MIN_BLANK_PX = 48;
const MIN_ROWS = 3;
/** A scroller that has drawn more boxes than this is not saving on them. It also bounds the cost of a step. */
const MAX_BOXES = 1000;
const MAX_LEVELS_TO_LIST = 10;
const LISTS = new Set(['table', 'grid', 'treegrid', 'list', 'listbox', 'menu', 'tree', 'feed']);
const GRIDS = new Set(['grid', 'treegrid']);

/** The scrollers that had over `MAX_BOXES`, and their measures then. Counting again would be much of a small step. */
const drawnInFull = new WeakMap<ElementRecord, string>();

export const roleAt = ({ reading }: ElementRecord): string => reading?.look.fields?.role ?? '';

export function* lineage(record: ElementRecord | undefined, levels = Infinity): Generator<ElementRecord> {
  for (let at = record, left = levels; at && left > 0; at = at.parent, left--) yield at;
}

/** Call when the mirror is up to date. */
export function partialLists(mirror: Mirror, roots: readonly (Document | ShadowRoot)[]): PartialList[] {
  const found: PartialList[] = [];
  const editors = [...mirror.formFields].flatMap(editorAround);
  for (const host of editors) found.push(...inEditor(host));
  for (const record of new Set([mirror.root ?? [], ...mirror.clippers].flat())) {
    const pane = paneOf(record);
    const list = pane && !editors.some((host) => record.isWithin(host)) && inPane(record, pane);
    if (list) found.push(list);
  }
  for (const counted of roots.flatMap((root) => countedLists(mirror, root))) {
    const same = found.find(({ holder }) => holder === counted.holder);
    if (same) Object.assign(same, counted);
    else found.push(counted);
  }
  return found;
}

function paneOf({ element, reading, parent, shown, size }: ElementRecord): Pane | undefined {
  if (!parent) return document.scrollingElement ? new Pane(document.scrollingElement) : undefined;
  const clip = reading?.inherited.flowClip;
  if (!shown || size <= MIN_ROWS || typeof clip !== 'object') return undefined;
  if (clip.y === 'scroll') return new Pane(element);
  if (element.scrollHeight < 2 * element.clientHeight) return undefined;
  const sheet = [...element.children].find((child) => boxOf(child).height >= 2 * element.clientHeight);
  return sheet && new Pane(element, sheet);
}

function editorAround(field: ElementRecord): ElementRecord[] {
  if (field.element.localName !== 'textarea') return [];
  return [...lineage(field.parent, 2)].filter(({ id }) => id === field.nodeId);
}

/** An editor may keep its scroll bar beside its text, or draw one of its own. */
function inEditor(host: ElementRecord): PartialList[] {
  const surface = editorSurfaceOf(host);
  const lines = surface ? linesIn(surface) : [];
  const [first, last] = [lines[0], lines.at(-1)];
  if (!surface || !first || !last) return [];
  const [bar] = [...host.children, ...host.children.flatMap(({ children }) => children)]
    .filter(({ reading, element }) => reading?.look.scrollable && element.scrollHeight > element.clientHeight + 2)
    .sort((a, b) => b.size - a.size);
  const pane = bar ? new Pane(bar.element) : new Pane(host.element, surface.element);
  const { view, content } = pane;
  const above = Math.min(first.box.top, view.top) - content.top;
  const below = content.bottom - Math.max(last.box.bottom, view.bottom);
  if (above + below < first.box.height / 2) return [];
  // Many editors scroll a screen past their last line.
  const reachesEnd = last.box.bottom < view.bottom - 2 * last.box.height;
  const isCertain = above > MIN_BLANK_PX || (!reachesEnd && below > (bar ? 2 * MIN_BLANK_PX : pane.height));
  return [{ holder: host, isCertain, scrolling: { pane, parent: surface, isText: true } }];
}

function inPane(record: ElementRecord, pane: Pane): PartialList | undefined {
  if (pane.height < MIN_BLANK_PX || pane.extent < pane.height + MIN_BLANK_PX) return undefined;
  const measures = `${record.size} ${pane.extent} ${pane.height}`;
  if (drawnInFull.get(record) === measures) return undefined;
  const drawn = drawnIn(record, pane);
  if (!drawn) return void drawnInFull.set(record, measures);
  const { view } = pane;
  const blanks = blanksIn(pane.content, drawn.boxes);
  const [series] = drawn.series
    .filter(({ band }) => overlap(band, view) >= pane.height / 2 || isMarked(pane, band))
    .sort((a, b) => boxOf(b.parent.element).width - boxOf(a.parent.element).width || b.count - a.count);
  if (!series) return undefined;
  const { band, parent, rowHeight } = series;
  const reach = MIN_BLANK_PX + rowHeight;
  const beside = blanks.filter((blank) => overlap(blank, band) > -reach && heightOf(blank) > rowHeight / 2);
  // A virtual list never lets its blank space come into view, whereas a spacer does.
  const blank = beside.reduce((sum, it) => sum + (overlap(it, view) > reach ? 0 : heightOf(it)), 0);
  const isCertain = blank > pane.height;
  if (!isCertain && (pane.isPage || blank < MIN_BLANK_PX)) return undefined;

  const inside = [...lineage(parent, parent.level - record.level)];
  const sheet = inside.find(({ element }) => boxOf(element).height > blank + heightOf(band) / 2 - reach);
  const editor = [...inside, record].find(({ element }) => isEditingHost(element));
  const list =
    [...inside, record].find((it) => LISTS.has(roleAt(it))) ??
    [...lineage(record, MAX_LEVELS_TO_LIST)].find((it) => GRIDS.has(roleAt(it)));
  const isAlone = !pane.isPage && (sheet ?? record).size > record.size / 2;
  const holder = editor ?? list ?? (isAlone ? record : (sheet ?? parent));
  return { holder, isCertain, scrolling: { pane, parent: editor ?? parent, sheet, isText: editor !== undefined } };
}

/** A list in the page itself stays partial when the page has been scrolled away from it. */
function isMarked(pane: Pane, band: Band): boolean {
  return pane.isPage && [...partialFields.keys()].some((it) => overlap(boxOf(it.element), band) > 0);
}

interface Series {
  parent: ElementRecord;
  band: Band;
  count: number;
  rowHeight: number;
}

/** The boxes that have content, opening only those that are tall enough to hide blank space. */
function drawnIn(scroller: ElementRecord, pane: Pane): { boxes: Band[]; series: Series[] } | undefined {
  const boxes: Band[] = [];
  const series: Series[] = [];
  // What a pane of the page's own making cuts off is not in the tree.
  const hasContent = ({ pieces, element, reading }: ElementRecord): boolean =>
    reading !== undefined && (pieces.length > 0 || (pane.sheet !== undefined && /\S/.test(element.textContent ?? '')));
  const opened = [scroller];
  for (const parent of opened) {
    if (boxes.length + parent.parts.length / 2 > MAX_BOXES) return undefined;
    const children = parent.children.filter(hasContent);
    for (const child of children) {
      const box = boxOf(child.element);
      const isTall = box.height === 0 || box.height > pane.height / 2 || child.reading?.look.flow === 'inline';
      if (isTall && isMereBox(child) && child.children.some(hasContent)) opened.push(child);
      // A gutter runs the whole way down, whatever is drawn beside it.
      else if (!isTall || box.width > MIN_BLANK_PX) boxes.push(box);
    }
    const rows = children.map(({ element }) => boxOf(element)).filter(({ height }) => height > 0);
    const count = new Set(rows.map(({ top }) => Math.round(top))).size;
    const kinds = new Set(children.map(({ element }) => element.localName)).size;
    if (count < MIN_ROWS || kinds > Math.ceil(count / MIN_ROWS)) continue;
    const band = {
      top: Math.min(...rows.map(({ top }) => top)),
      bottom: Math.max(...rows.map(({ bottom }) => bottom)),
    };
    series.push({ parent, band, count, rowHeight: Math.min(...rows.map(({ height }) => height)) });
  }
  return { boxes, series };
}

/** It has no words of its own, and what it holds does not scroll inside it. */
function isMereBox({ parts, reading }: ElementRecord): boolean {
  const hasWords = parts.some((part) => !(part instanceof ElementRecord) && /\S/.test(part.data));
  return !hasWords && !(reading?.look.scrollable && scrollsDown(reading.inherited.flowClip));
}

function scrollsDown(clip: string | { element: Element }): boolean {
  return typeof clip === 'object' && clip.element.scrollHeight > clip.element.clientHeight + 2;
}

function blanksIn(content: Band, boxes: Band[]): Band[] {
  const blanks: Band[] = [];
  let top = content.top;
  for (const box of [...boxes.sort((a, b) => a.top - b.top), { top: content.bottom, bottom: content.bottom }]) {
    if (box.top - top >= MIN_BLANK_PX / 2) blanks.push({ top, bottom: box.top });
    top = Math.max(top, box.bottom);
  }
  return blanks;
}

export const heightOf = ({ top, bottom }: Band): number => bottom - top;
/** Negative for bands that are apart. */
export const overlap = (a: Band, b: Band): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

/** Those whose `aria-rowcount` or `aria-setsize` is more than they draw. -1 stands for an unknown number. */
function countedLists(mirror: Mirror, root: Document | ShadowRoot): PartialList[] {
  const counts = new Map<ElementRecord, { drawn: number; total: number }>();
  for (const element of root.querySelectorAll('[aria-rowcount], [aria-setsize]')) {
    const record = mirror.recordOf(element);
    if (!record?.shown) continue;
    if (element.ariaRowCount !== null) {
      const rows = [...element.querySelectorAll('tr, [role=row]')];
      // Pinned columns draw a row in several parts.
      const distinct = (some: Element[]): number => new Set(some.map((row) => row.ariaRowIndex ?? row)).size;
      const heads = distinct(rows.filter(isHeaderRow));
      counts.set(record, { drawn: distinct(rows) - heads, total: Number(element.ariaRowCount) - heads });
      continue;
    }
    const list = [...lineage(record.parent, MAX_LEVELS_TO_LIST)].find((it) => LISTS.has(roleAt(it)));
    if (!list || list.element.ariaRowCount !== null) continue;
    const { drawn = 0, total = -1 } = counts.get(list) ?? {};
    counts.set(list, { drawn: drawn + 1, total: Math.max(total, Number(element.ariaSetSize)) });
  }
  return [...counts].flatMap(([holder, { drawn, total }]) => {
    // A tree's sizes are those of its branches.
    if (total > drawn) return { holder, isCertain: true, ...(roleAt(holder) !== 'tree' && { total }) };
    return total < 0 ? { holder, isCertain: true } : [];
  });
}

export function isHeaderRow(row: Element): boolean {
  return row.parentElement?.localName === 'thead' || row.querySelector('[role=columnheader]') !== null;
}

/** Has the tree say which lists are partial. */
export function markPartial(mirror: Mirror, lists: readonly PartialList[]): void {
  const totals = new Map(lists.filter(({ isCertain }) => isCertain).map(({ holder, total }) => [holder, total]));
  for (const record of new Set([...partialFields.keys(), ...totals.keys()])) {
    const total = totals.get(record);
    if (!totals.has(record)) partialFields.delete(record);
    else if (partialFields.has(record) && partialFields.get(record)?.total === total) continue;
    else partialFields.set(record, { partial: true, ...(total !== undefined && { total }) });
    mirror.markStale(record, record.cause);
  }
}
