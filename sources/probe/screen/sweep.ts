import type { Mirror } from '../mirror/mirror.js';
import { Shade } from '../mirror/shade.js';
import { boxOf, windowOf } from '../read/reach.js';

/** Children in normal flow are in order down the page, so a longer list is searched and not scanned. */
const LONGEST_SCAN = 100;
const SEARCH_MARGIN = 4;

export function overlaps(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/**
 * Reads again every element that is on screen, or was at the last sweep, and returns the former, parents first.
 * Its cost follows what the viewport holds, whatever the size of the page.
 */
export function sweepViewport(mirror: Mirror, lastSwept: readonly Shade[]): Shade[] {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const leadsToDisplaced = pathsToDisplaced(mirror, screen);
  const onScreen: Shade[] = [];
  const pending = mirror.root ? [mirror.root] : [];
  for (let shade = pending.pop(); shade; shade = pending.pop()) {
    const wanted = leadsToDisplaced.get(shade);
    const view = shade.reading ? windowOf(shade.reading.clip) : screen;
    if (!wanted && !mayShowIn(shade, view)) continue;
    mirror.reread(shade, 'own', 'unknown');
    mirror.noticeShadowRoot(shade);
    if (!shade.reading) continue;
    if (shade.shown && (isBoxless(shade) || overlaps(boxOf(shade.element), view))) onScreen.push(shade);
    const near = childrenNear(shade, windowOf(shade.reading.heritage.flowClip), wanted);
    for (let index = near.length - 1; index >= 0; index--) pending.push(near[index] as Shade);
  }
  for (const shade of lastSwept) mirror.reread(shade, 'own', 'unknown');
  return onScreen;
}

function isBoxless({ element }: Shade): boolean {
  const { width, height } = boxOf(element);
  return width === 0 && height === 0 && getComputedStyle(element).display === 'contents';
}

/** For each ancestor of a displaced element that is on screen, the children that lead to one. */
function pathsToDisplaced(mirror: Mirror, screen: DOMRect): Map<Shade, Set<Shade>> {
  const paths = new Map<Shade, Set<Shade>>();
  for (const displaced of mirror.displaced) {
    if (!overlaps(boxOf(displaced.element), screen)) continue;
    for (let child = displaced, known = false; child.parent && !known; child = child.parent) {
      known = paths.has(child.parent);
      paths.set(child.parent, (paths.get(child.parent) ?? new Set()).add(child));
    }
  }
  return paths;
}

/** Whether the element, or content that overflows it, can reach into the view. */
function mayShowIn({ element }: Shade, view: DOMRect): boolean {
  const box = boxOf(element);
  if (overlaps(box, view) || (box.width === 0 && box.height === 0)) return true;
  if (box.top >= view.bottom || box.left >= view.right) return false;
  return overlaps(
    new DOMRect(box.x, box.y, Math.max(box.width, element.scrollWidth), Math.max(box.height, element.scrollHeight)),
    view,
  );
}

function childrenNear(shade: Shade, view: DOMRect, wanted: Set<Shade> | undefined): Shade[] {
  const { children } = shade;
  if (children.length <= LONGEST_SCAN || !flowsDownward(shade)) return children;
  const inFlow = children.filter(({ reading }) => reading?.position === 'flow');
  const firstWhere = (test: (box: DOMRect) => boolean): number => {
    let [low, high] = [0, inFlow.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const box = boxOf((inFlow[middle] as Shade).element);
      if (box.width === 0 && box.height === 0) return Number.NaN;
      if (test(box)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const start = firstWhere(({ bottom }) => bottom > view.top);
  const end = firstWhere(({ top }) => top >= view.bottom);
  if (Number.isNaN(start + end)) return children;
  const near = new Set(inFlow.slice(Math.max(0, start - SEARCH_MARGIN), end + SEARCH_MARGIN));
  return shade.parts.filter(
    (part): part is Shade => part instanceof Shade && (near.has(part) || wanted?.has(part) === true),
  );
}

function flowsDownward({ element }: Shade): boolean {
  const style = getComputedStyle(element);
  return (
    /^(block|flow-root|table(-row-group)?)$/.test(style.display) &&
    style.columns === 'auto' &&
    style.writingMode === 'horizontal-tb'
  );
}
