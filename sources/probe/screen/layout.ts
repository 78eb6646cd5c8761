import type { Box } from '../../../model/geometry.js';
import { restylingOf } from '../appearance/restyling.js';
import { focusedElement, idOf, tagOf } from '../flat-tree.js';
import type { ElementRecord, SemanticNode } from '../mirror/element-record.js';
import { nodeIdOfText } from '../mirror/lines.js';
import type { WireLayoutEntry } from '../protocol.js';
import { boxOf, windowOf } from '../read/reach.js';
import { paintOf } from './paint.js';
import { isSpinner } from './spinners.js';
import { type Stacking, stackingOf } from './stacking.js';
import { overlaps } from './sweep.js';

export interface LayoutContext {
  /** The serial of the reading that the agent was last shown. */
  since: number;
  /** The serial of this reading. */
  serial: number;
  tree: ReadonlyMap<string, SemanticNode>;
  /** The elements under an animation that the step does not wait for. */
  animated: ReadonlyMap<Element, 'endless' | 'unsteady'>;
}

const MARKER_EMS = 2.5;
const range = new Range();

export function toBox({ x, y, width, height }: DOMRect): Box {
  const round = (value: number): number => Math.round(value * 10) / 10;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

export function layoutOf(onScreen: readonly ElementRecord[], context: LayoutContext): WireLayoutEntry[] {
  const entries: WireLayoutEntry[] = [];
  const listed = new Set<ElementRecord>();
  const focused = focusedElement();
  const stacking = stackingOf(onScreen);
  for (const record of onScreen) {
    if (!record.reading) continue;
    let parent = record.parent;
    while (parent && !listed.has(parent)) parent = parent.parent;
    const box = boxOf(record.element);
    if (box.width > 0 && box.height > 0) {
      const entry = elementEntry(record, stacking.get(record), context);
      Object.assign(entry, placeOf(box, windowOf(record.reading.clip)), parent && { parent: parent.id });
      if (record.element === focused && focused !== document.body) entry.focused = true;
      entries.push(entry);
      listed.add(record);
      parent = record;
      entries.push(...markerEntry(record, entry, context));
    }
    if (record.reading.look.textShown)
      addTextEntries(entries, record, parent, windowOf(record.reading.inherited.flowClip), context);
  }
  return entries;
}

function elementEntry(
  record: ElementRecord,
  stacking: Stacking | undefined,
  { since, serial, animated }: LayoutContext,
): WireLayoutEntry {
  const { element } = record;
  const { hash, filled, opaque, picture, shadow } = paintOf(record);
  const entry: WireLayoutEntry = { id: record.id, tag: tagOf(element), box: toBox(boxOf(element)), paint: hash };
  if (record.nodeId === record.id) entry.node = record.id;
  if (filled) entry.filled = true;
  if (opaque && !stacking?.faded) entry.opaque = true;
  if (stacking?.layer) entry.layer = stacking.layer;
  if (shadow > 0) entry.shadow = shadow;
  if (picture) entry.picture = true;
  if (record.shownAt > since) entry.born = true;
  if (element.matches(':hover')) entry.hovered = true;
  const animation = isSpinner(element, entry.box) ? 'endless' : animated.get(element);
  if (animation) entry[animation] = true;
  const restyled = (['action', 'pointer', 'self'] as const).find((cause) => (record.restyledAt?.[cause] ?? 0) > since);
  if (restyled) entry.restyled = restyled;
  const became = restylingOf(record, hash, serial, since);
  if (became) entry.became = became;
  if (record.reading?.look.scrollable) entry.scroll = scrollOf(element);
  if (record.reading?.look.fields?.role === 'iframe') entry.frame_box = toBox(contentBoxOf(element));
  return entry;
}

/** A list item's bullet or number is drawn outside its box, and has no box of its own to ask for. */
function markerEntry(record: ElementRecord, item: WireLayoutEntry, { tree }: LayoutContext): WireLayoutEntry[] {
  if (!record.element.matches('li, summary')) return [];
  const { display, listStyleType, listStylePosition, fontSize, direction } = getComputedStyle(record.element);
  if (display !== 'list-item' || listStyleType === 'none' || listStylePosition === 'inside') return [];
  const em = Number.parseFloat(fontSize);
  const { x, y, width, height } = item.box;
  const box = {
    x: direction === 'rtl' ? x + width : x - MARKER_EMS * em,
    y,
    width: MARKER_EMS * em,
    height: Math.min(height, 2 * em),
  };
  return [{ id: `${item.id}-marker`, tag: '#text', box, parent: item.id, node: enclosingNodeId(record, tree) }];
}

function addTextEntries(
  entries: WireLayoutEntry[],
  record: ElementRecord,
  parent: ElementRecord | undefined,
  view: DOMRect,
  context: LayoutContext,
): void {
  for (const part of record.parts) {
    if (!(part instanceof Text) || !/\S/.test(part.data)) continue;
    range.selectNodeContents(part);
    const box = range.getBoundingClientRect();
    if (!overlaps(box, view)) continue;
    const own = nodeIdOfText.get(part);
    const node = own !== undefined && context.tree.has(own) ? own : enclosingNodeId(record, context.tree);
    entries.push({ id: idOf(part), tag: '#text', ...placeOf(box, view), parent: parent?.id, node });
  }
}

/** The nearest tree node at or above the element. */
export function enclosingNodeId(
  record: ElementRecord | undefined,
  tree: ReadonlyMap<string, SemanticNode>,
): string | undefined {
  for (let at = record; at; at = at.parent) if (at.nodeId !== undefined && tree.has(at.nodeId)) return at.nodeId;
  return undefined;
}

function placeOf(box: DOMRect, view: DOMRect): { box: Box; clip?: Box } {
  const left = Math.max(box.left, view.left);
  const top = Math.max(box.top, view.top);
  const seen = new DOMRect(left, top, Math.min(box.right, view.right) - left, Math.min(box.bottom, view.bottom) - top);
  const cut = seen.width < box.width - 0.5 || seen.height < box.height - 0.5;
  return cut ? { box: toBox(box), clip: toBox(seen) } : { box: toBox(box) };
}

export function scrollOf(element: Element): Box {
  return {
    x: Math.round(element.scrollLeft),
    y: Math.round(element.scrollTop),
    width: element.scrollWidth,
    height: element.scrollHeight,
  };
}

/** Where a frame's document is drawn, after any scaling. */
export function contentBoxOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  const scale = element instanceof HTMLElement && element.offsetWidth > 0 ? box.width / element.offsetWidth : 1;
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(element);
  const [left = 0, right = 0, top = 0, bottom = 0] = [paddingLeft, paddingRight, paddingTop, paddingBottom].map(
    Number.parseFloat,
  );
  return new DOMRect(
    box.left + (element.clientLeft + left) * scale,
    box.top + (element.clientTop + top) * scale,
    (element.clientWidth - left - right) * scale,
    (element.clientHeight - top - bottom) * scale,
  );
}
