import type { Point } from '../../../model/geometry.js';
import { closest, elementAt, isWithin } from '../flat-tree.js';

/**
 * Scrolls at once what a wheel would scroll smoothly, and returns false when there is no such thing: the page may
 * then be listening for the wheel itself, as a map or a chart does.
 */
export function scrollBy(target: Element | undefined, by: Point): boolean {
  const sideways = by.x !== 0;
  const page = document.scrollingElement ?? document.documentElement;
  const overflows = (element: Element): boolean =>
    sideways ? element.scrollWidth > element.clientWidth + 1 : element.scrollHeight > element.clientHeight + 1;
  const scrolls = (element: Element): boolean => {
    const style = getComputedStyle(element);
    return element !== page && overflows(element) && /auto|scroll/.test(sideways ? style.overflowX : style.overflowY);
  };
  const scroller = target ? scrollerOf(target, scrolls) : pageScroller(page, overflows, scrolls);
  scroller?.scrollBy({ left: by.x, top: by.y, behavior: 'instant' });
  return scroller !== undefined;
}

function scrollerOf(target: Element, scrolls: (element: Element) => boolean): Element | undefined {
  if (scrolls(target)) return target;
  const { x, y, width, height } = target.getBoundingClientRect();
  const inner = closest(elementAt(x + width / 2, y + height / 2), scrolls);
  return inner && isWithin(inner, target) ? inner : undefined;
}

/** An application that fills the window scrolls a pane, and so does an open dialog. */
function pageScroller(
  page: Element,
  overflows: (element: Element) => boolean,
  scrolls: (element: Element) => boolean,
): Element | undefined {
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const pane = closest(centre, scrolls);
  const locked = [document.documentElement, document.body].some(
    (element) => element && getComputedStyle(element).overflowY === 'hidden',
  );
  const inDialog = closest(pane ?? null, (element) => getComputedStyle(element).position === 'fixed') !== undefined;
  return overflows(page) && !locked && !inDialog ? page : pane;
}
