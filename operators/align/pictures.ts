// Pictures that the agent needs although they did not change.
import { area, type Box, union } from '../../model/geometry.js';
import { type Item, isPicture, isText, lineage } from './item.js';
import type { Scene } from './scene.js';
import type { Finding } from './suspects.js';

/** A screen is mostly picture when pictures cover this share of it, or the lesser share and nearly all that is drawn. */
const MOST_OF_SCREEN = 0.4;
const MUCH_OF_SCREEN = 0.15;
const NEARLY_ALL = 0.9;

function shown(items: Item[]): Finding[] {
  return items.flatMap((item) =>
    item.seenAfter ? { item, kind: 'shown', parts: [{ box: item.seenAfter, pixels: area(item.seenAfter) }] } : [],
  );
}

/** An upper bound that layers lying on each other do not inflate. */
function coveredArea(items: Item[]): number {
  const boxes = items.flatMap<Box>(({ seenAfter }) => seenAfter ?? []);
  const distinct = new Map(boxes.map((box) => [JSON.stringify(box), area(box)]));
  const sum = [...distinct.values()].reduce((total, next) => total + next, 0);
  return boxes.length === 0 ? 0 : Math.min(sum, area(boxes.reduce(union)));
}

/** Those of the pictures that `isNew` picks, if they are what the screen mostly holds. */
export function dominantPictures({ items, viewport }: Scene, isNew: (item: Item) => boolean): Finding[] {
  const pictures = items.filter((item) => isPicture(item) && isNew(item));
  const covered = coveredArea(pictures);
  const written = coveredArea(items.filter(isText));
  const share = covered / area(viewport);
  const dominates = share >= MOST_OF_SCREEN || (share >= MUCH_OF_SCREEN && covered >= NEARLY_ALL * (covered + written));
  return dominates ? shown(pictures) : [];
}

/** The pictures that a look's selector matched, or that are all there is in what it matched. */
export function requestedPictures({ items, transition }: Scene): Finding[] {
  const scope = new Set(transition.result.scope);
  const isAskedFor = (item: Item) =>
    lineage(item).some((outer) => scope.has(outer.entry.ref ?? '') && (outer === item || !outer.holds.text));
  return shown(items.filter((item) => item.entry.picture && isAskedFor(item)));
}
