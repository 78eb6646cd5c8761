import type { Point } from '../../../model/geometry.js';
import { closest, renderedParent } from '../flat-tree.js';
import type { Drop } from '../protocol.js';
import type { Target } from './hit.js';

const ITEMS = 'li, tr, [draggable=true], [role=listitem], [role=row], [role=option], [role=treeitem], [role=tab]';
/** How far from an item's middle, in its own lengths: past where a tree would drop into it. */
const BESIDE = 0.35;
/** Enough to be in the far half, where a sortable list gives way. */
const PAST_MIDDLE = 0.08;

const isShown = (element: Element): boolean => element.getClientRects().length > 0;
const isAlike = (a: Element, b: Element | null): boolean =>
  a.localName === b?.localName && a.classList[0] === b.classList[0];

/** The item of a list that the target is part of. */
function itemOf({ element, texts }: Target): Element {
  const start = texts?.[0]?.parentElement ?? element;
  const isOneOfSeveral = (at: Element): boolean =>
    getComputedStyle(at).display !== 'inline' &&
    (isAlike(at, at.previousElementSibling) || isAlike(at, at.nextElementSibling));
  return closest(start, (at) => at.matches(ITEMS)) ?? closest(start, isOneOfSeveral) ?? start;
}

/**
 * Where to let go of `dragged`, as a shift from `aimed`, a point on `onto`. Lists differ in when they give way, but all
 * have done so at the far side of the last item that is to be passed.
 */
export function dropAt(dragged: Target | undefined, onto: Target, aimed: Point, place?: 'before' | 'after'): Drop {
  const [moved, item] = [dragged && itemOf(dragged), itemOf(onto)];
  const items = [...(renderedParent(item)?.children ?? [item])].filter(isShown);
  const [from, at] = [moved ? items.indexOf(moved) : -1, items.indexOf(item)];
  const inList = from >= 0 && at >= 0;
  const none = { x: 0, y: 0 };
  // A control in an item may be a place to drop on in its own right.
  const isWhole = item.matches(ITEMS) && (onto.texts !== undefined || onto.element === item);
  if (!place && (!inList || from === at || !isWhole)) return { shift: none, inList, inPlace: false };

  let [last, side] = [at, place === 'before' ? -1 : 1];
  if (inList) {
    side = Math.sign(at - from);
    if (place === (side > 0 ? 'before' : 'after')) last -= side;
    if (last === from) return { shift: none, inList, inPlace: true };
  }
  const box = (items[last] ?? item).getBoundingClientRect();
  const own = item.getBoundingClientRect();
  const isRow = [items[at - 1], items[at + 1]].some((other) => {
    const { top, bottom } = other?.getBoundingClientRect() ?? { top: 0, bottom: 0 };
    return Math.min(bottom, own.bottom) - Math.max(top, own.top) > own.height / 2;
  });
  const forward = isRow && getComputedStyle(item).direction === 'rtl' ? -side : side;
  const part = 0.5 + forward * (place ? BESIDE : PAST_MIDDLE);
  const shift = isRow
    ? { x: box.x + box.width * part - aimed.x, y: box.y - own.y }
    : { x: 0, y: box.y + box.height * part - aimed.y };
  return { shift, inList, inPlace: false };
}
