import { ElementRecord } from '../mirror/element-record.js';
import type { Mirror } from '../mirror/mirror.js';
import { boxOf, windowOf } from '../read/reach.js';

/** Children in normal flow are in order down the page, so a longer list is searched and not scanned. */
const MAX_SCANNED_CHILDREN = 100;
const SEARCH_MARGIN = 4;

export function overlaps(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/**
 * Reads again every element that is on screen, or was at the last sweep, and returns the former, parents first.
 * Its cost follows what the viewport holds, whatever the size of the page.
 */
export function sweepViewport(mirror: Mirror, lastSwept: readonly ElementRecord[]): ElementRecord[] {
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const leadsToDisplaced = pathsToDisplaced(mirror, screen);
  const onScreen: ElementRecord[] = [];
  const pending = mirror.root ? [mirror.root] : [];
  for (let record = pending.pop(); record; record = pending.pop()) {
    const wanted = leadsToDisplaced.get(record);
    const view = record.reading ? windowOf(record.reading.clip) : screen;
    if (!wanted && !mayShowIn(record, view)) continue;
    mirror.reread(record, 'own', 'unknown');
    mirror.noticeShadowRoot(record);
    if (!record.reading) continue;
    if (record.shown && (isBoxless(record) || overlaps(boxOf(record.element), view))) onScreen.push(record);
    const near = childrenNear(record, windowOf(record.reading.inherited.flowClip), wanted);
    for (let index = near.length - 1; index >= 0; index--) pending.push(near[index] as ElementRecord);
  }
  for (const record of lastSwept) mirror.reread(record, 'own', 'unknown');
  return onScreen;
}

function isBoxless({ element }: ElementRecord): boolean {
  const { width, height } = boxOf(element);
  return width === 0 && height === 0 && getComputedStyle(element).display === 'contents';
}

/** For each ancestor of a displaced element that is on screen, the children that lead to one. */
function pathsToDisplaced(mirror: Mirror, screen: DOMRect): Map<ElementRecord, Set<ElementRecord>> {
  const paths = new Map<ElementRecord, Set<ElementRecord>>();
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
function mayShowIn({ element }: ElementRecord, view: DOMRect): boolean {
  const box = boxOf(element);
  if (overlaps(box, view) || (box.width === 0 && box.height === 0)) return true;
  if (box.top >= view.bottom || box.left >= view.right) return false;
  return overlaps(
    new DOMRect(box.x, box.y, Math.max(box.width, element.scrollWidth), Math.max(box.height, element.scrollHeight)),
    view,
  );
}

function childrenNear(record: ElementRecord, view: DOMRect, wanted: Set<ElementRecord> | undefined): ElementRecord[] {
  const { children } = record;
  if (children.length <= MAX_SCANNED_CHILDREN || !flowsDownward(record)) return children;
  const inFlow = children.filter(({ reading }) => reading?.position === 'flow');
  const firstWhere = (test: (box: DOMRect) => boolean): number => {
    let [low, high] = [0, inFlow.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const box = boxOf((inFlow[middle] as ElementRecord).element);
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
  return record.parts.filter(
    (part): part is ElementRecord => part instanceof ElementRecord && (near.has(part) || wanted?.has(part) === true),
  );
}

function flowsDownward({ element }: ElementRecord): boolean {
  const style = getComputedStyle(element);
  return (
    /^(block|flow-root|table(-row-group)?)$/.test(style.display) &&
    style.columns === 'auto' &&
    style.writingMode === 'horizontal-tb'
  );
}
