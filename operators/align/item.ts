import { area, type Box, intersection, type Point, type Size } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';
import type { TreeNode } from '../../model/tree.js';
import { tagName } from './pairing.js';

/** `entered` and `left` are said of what was on the page all along, but is on screen in only one state. */
export type BoxChange = 'still' | 'moved' | 'resized' | 'appeared' | 'vanished' | 'entered' | 'left';

/** One element or text node, followed across a step. */
export interface Item {
  before?: LayoutEntry;
  after?: LayoutEntry;
  /** The later of the two. */
  entry: LayoutEntry;
  /** What can be seen of it in each state. */
  seenBefore?: Box;
  seenAfter?: Box;
  change: BoxChange;
  shift: Point;
  parent?: Item;
  children: Item[];
  node?: TreeNode;
  /** The text reports a change to its node. */
  reported: boolean;
  /** That change is to a state such as checked or selected, which pages show by styling what is around it. */
  changedState: boolean;
  /** The browser shows a validation message for it, in either state. */
  hasMessage: boolean;
  /** It changes by itself without end. */
  noisy: boolean;
  /** True of it, or of anything in it. `edit` is that the page changed attributes, and not for the pointer. */
  holds: { report: boolean; edit: boolean; text: boolean; paint: boolean; focusBefore: boolean; focusAfter: boolean };
}

const MAX_ICON_PX = 48;
const MAX_WIDGET_SHARE = 0.25;
const PAGE_PARTS = new Set(['html', 'body', 'main', 'header', 'footer', 'nav', 'aside', 'form', 'iframe']);

export function visibleBox(entry: LayoutEntry, viewport: Size): Box | undefined {
  return intersection(entry.clip ?? entry.box, { x: 0, y: 0, ...viewport });
}

export function boxesOf({ seenBefore, seenAfter }: Item): Box[] {
  return [seenBefore, seenAfter].filter((box) => box !== undefined);
}

/** The item, then its ancestors, at most `limit` of them in all. */
export function lineage(item: Item | undefined, limit = Number.POSITIVE_INFINITY): Item[] {
  const items: Item[] = [];
  for (let next = item; next && items.length < limit; next = next.parent) items.push(next);
  return items;
}

export function isText({ entry }: Item): boolean {
  return entry.tag === '#text';
}

export function draws(item: Item): boolean {
  return Boolean(item.before?.filled || item.entry.filled || item.entry.picture) || isText(item);
}

/** An image as small as this is part of a control's styling. A canvas of any size is content. */
export function isIcon({ entry }: Item): boolean {
  return !!entry.picture && tagName(entry) !== 'canvas' && Math.max(entry.box.width, entry.box.height) <= MAX_ICON_PX;
}

export function isPicture(item: Item): boolean {
  return !!item.entry.picture && !isIcon(item);
}

/** A control, a row or a card, as opposed to a part of the page that holds unrelated things. */
export function isWidget({ entry }: Item, viewport: Size): boolean {
  return !PAGE_PARTS.has(tagName(entry)) && area(entry.box) <= MAX_WIDGET_SHARE * area(viewport);
}

export function isInBothStates({ before, after }: Item): boolean {
  return !!before && !!after;
}

export function wasRepainted({ before, after }: Item): boolean {
  return !!before && !!after && before.paint !== after.paint;
}

/** The page changed its attributes, and not just because the pointer or the focus came or went. */
export function wasRestyled({ after }: Item): boolean {
  return after?.restyled === 'action' || after?.restyled === 'self';
}

export function wasReplaced({ before, after }: Item): boolean {
  return !!before && !!after && before.id !== after.id;
}

export function wasScrolled({ before, after }: Item): boolean {
  return !!before?.scroll && !!after?.scroll && !isSamePlace(before.scroll, after.scroll);
}

export function movedInParent({ shift, parent }: Item): boolean {
  return !isSamePlace(shift, parent?.shift ?? shift);
}

/** The pointer or the focus has come to it, or has left it. */
export function hoverOrFocusChanged({ before, after, holds }: Item): boolean {
  return before?.hovered !== after?.hovered || holds.focusBefore !== holds.focusAfter;
}

export function isSamePlace(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) < 0.01 && Math.abs(a.y - b.y) < 0.01;
}
