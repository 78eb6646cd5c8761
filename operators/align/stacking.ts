// What lies over what.
import { contains } from '../../model/geometry.js';
import { type Item, isText, lineage } from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';

export type Moment = 'before' | 'after';

export function seenAt(item: Item, moment: Moment) {
  return moment === 'before' ? item.seenBefore : item.seenAfter;
}

/** The frames around an item, outermost first, and then the element that it is or that its words are in. */
function pathTo(item: Item): Item[] {
  const own = isText(item) && item.parent ? item.parent : item;
  const frames = lineage(own.parent).filter(({ entry }) => /^i?frame$/.test(tagName(entry)));
  return [...frames.reverse(), own];
}

/**
 * Positive when `other` is in a layer over that of `item`, and negative when under it. 0 leaves it open: they share a
 * layer, in which floats and words are painted over later backgrounds, or one of them is not there.
 */
export function heightOver(other: Item, item: Item, moment: Moment): number {
  const [upper, lower] = [pathTo(other), pathTo(item)];
  // Layers are ranks in one document, so compare in the innermost that holds both.
  const level = upper.findIndex((it, at) => it !== lower[at]);
  const [a, b] = [upper[level]?.[moment], lower[level]?.[moment]];
  return a && b ? (a.layer ?? 0) - (b.layer ?? 0) : 0;
}

/** The opaque things that are painted after an item, other than its own parts and containers. */
export function opaqueOver(item: Item, { opaque }: Scene, moment: Moment, isNear: (other: Item) => boolean): Item[] {
  return opaque.filter(
    (other) =>
      other[moment]?.opaque &&
      isNear(other) &&
      heightOver(other, item, moment) > 0 &&
      !lineage(item).includes(other) &&
      !lineage(other).includes(item),
  );
}

/** It is on screen, and all of it is behind one opaque thing. */
export function isHidden(item: Item, scene: Scene, moment: Moment): boolean {
  const place = seenAt(item, moment);
  const holdsIt = (other: Item) => {
    const box = seenAt(other, moment);
    return !!box && !!place && contains(box, place);
  };
  return !!place && opaqueOver(item, scene, moment, holdsIt).length > 0;
}
