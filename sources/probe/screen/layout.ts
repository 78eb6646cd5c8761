import type { Box } from '../../../model/geometry.js';
import { focusedElement, idOf, tagOf } from '../flat-tree.js';
import { nodeIdOfText } from '../mirror/lines.js';
import type { SemanticNode, Shade } from '../mirror/shade.js';
import type { WireLayoutEntry } from '../protocol.js';
import { boxOf, windowOf } from '../read/reach.js';
import { paintOf } from './paint.js';
import { isRestless } from './restless.js';
import { overlaps } from './sweep.js';

export interface LayoutContext {
  /** The serial of the reading that the agent was last shown. */
  since: number;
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

export function layoutOf(onScreen: readonly Shade[], context: LayoutContext): WireLayoutEntry[] {
  const entries: WireLayoutEntry[] = [];
  const listed = new Set<Shade>();
  const focused = focusedElement();
  for (const shade of onScreen) {
    if (!shade.reading) continue;
    let parent = shade.parent;
    while (parent && !listed.has(parent)) parent = parent.parent;
    const box = boxOf(shade.element);
    if (box.width > 0 && box.height > 0) {
      const entry = elementEntry(shade, context);
      Object.assign(entry, placeOf(box, windowOf(shade.reading.clip)), parent && { parent: parent.id });
      if (shade.element === focused && focused !== document.body) entry.focused = true;
      entries.push(entry);
      listed.add(shade);
      parent = shade;
      entries.push(...markerEntry(shade, entry, context));
    }
    if (shade.reading.look.textShown)
      addTextEntries(entries, shade, parent, windowOf(shade.reading.heritage.flowClip), context);
  }
  return entries;
}

function elementEntry(shade: Shade, { since, animated }: LayoutContext): WireLayoutEntry {
  const { element } = shade;
  const { hash, filled, picture, shadow } = paintOf(shade);
  const entry: WireLayoutEntry = { id: shade.id, tag: tagOf(element), box: toBox(boxOf(element)), paint: hash };
  if (shade.nodeId === shade.id) entry.node = shade.id;
  if (filled) entry.filled = true;
  if (shadow > 0) entry.shadow = shadow;
  if (picture) entry.picture = true;
  if (shade.shownAt > since) entry.born = true;
  if (element.matches(':hover')) entry.hovered = true;
  const animation = isRestless(element, entry.box) ? 'endless' : animated.get(element);
  if (animation) entry[animation] = true;
  const restyled = (['action', 'pointer', 'self'] as const).find((cause) => (shade.restyledAt?.[cause] ?? 0) > since);
  if (restyled) entry.restyled = restyled;
  if (shade.reading?.look.scrollable) entry.scroll = scrollOf(element);
  if (shade.reading?.look.fields?.role === 'iframe') entry.frame_box = toBox(contentBoxOf(element));
  return entry;
}

/** A list item's bullet or number is drawn outside its box, and has no box of its own to ask for. */
function markerEntry(shade: Shade, item: WireLayoutEntry, { tree }: LayoutContext): WireLayoutEntry[] {
  if (!shade.element.matches('li, summary')) return [];
  const { display, listStyleType, listStylePosition, fontSize, direction } = getComputedStyle(shade.element);
  if (display !== 'list-item' || listStyleType === 'none' || listStylePosition === 'inside') return [];
  const em = Number.parseFloat(fontSize);
  const { x, y, width, height } = item.box;
  const box = {
    x: direction === 'rtl' ? x + width : x - MARKER_EMS * em,
    y,
    width: MARKER_EMS * em,
    height: Math.min(height, 2 * em),
  };
  return [{ id: `${item.id}-marker`, tag: '#text', box, parent: item.id, node: enclosingNodeId(shade, tree) }];
}

function addTextEntries(
  entries: WireLayoutEntry[],
  shade: Shade,
  parent: Shade | undefined,
  view: DOMRect,
  context: LayoutContext,
): void {
  for (const part of shade.parts) {
    if (!(part instanceof Text) || !/\S/.test(part.data)) continue;
    range.selectNodeContents(part);
    const box = range.getBoundingClientRect();
    if (!overlaps(box, view)) continue;
    const own = nodeIdOfText.get(part);
    const node = own !== undefined && context.tree.has(own) ? own : enclosingNodeId(shade, context.tree);
    entries.push({ id: idOf(part), tag: '#text', ...placeOf(box, view), parent: parent?.id, node });
  }
}

/** The nearest tree node at or above the element. */
export function enclosingNodeId(shade: Shade | undefined, tree: ReadonlyMap<string, SemanticNode>): string | undefined {
  for (let at = shade; at; at = at.parent) if (at.nodeId !== undefined && tree.has(at.nodeId)) return at.nodeId;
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
