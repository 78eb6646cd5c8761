// What other things have done to the pixels in an item's box: a tooltip over a chart, a fixed header over a photo.
import { type Box, contains, intersection, padded, shifted } from '../../model/geometry.js';
import { firstRule, type Rules } from '../../model/rules.js';
import { isBackdrop } from './causes.js';
import { around, combined, FAINT_SHADOW_PX, type Footprint, REPAINT_RULES, reachOf } from './footprints.js';
import { boxesOf, draws, type Item, isSamePlace, lineage, wasRepainted } from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';
import { heightOver, type Moment, opaqueOver, seenAt } from './stacking.js';

const MOMENTS = ['before', 'after'] as const;

/** Something that changed near an item. Its boxes are placed as if the item had not moved. */
interface Neighbour {
  other: Item;
  boxes: Box[];
  isUnder: boolean;
  /** It holds all of the item. */
  isGround: boolean;
}

/** Why a neighbour's change cannot account for an item's pixels. */
export const NO_COVER_RULES: Rules<[Neighbour, Item, Scene]> = {
  "it is a modal's backdrop, whose tint is on both images": ({ other }, _, scene) => isBackdrop(other, scene),
  'it is a part of the item, and takes its style': ({ other }, item) =>
    wasRepainted(item) && !other.reported && lineage(other).includes(item),
  // To leave out all of an item would hide any change in it.
  'it lies behind all of the item, which the page may have changed': ({ isUnder, isGround }, item) =>
    isUnder &&
    isGround &&
    (wasRepainted(item) || item.holds.edit || tagName(item.entry) === 'canvas' || !item.entry.picture),
  'it lies behind something opaque': ({ other, isUnder }, item) => isUnder && isScreenedFrom(other, item),
};

export function coversOf(item: Item, scene: Scene): Footprint {
  const { seenAfter: place, shift } = item;
  if (!place) return combined([]);
  const ancestors = new Set(lineage(item));
  const footprints: Footprint[] = [];
  let comesLater = false;
  for (const other of scene.items) {
    comesLater ||= other === item;
    if (ancestors.has(other) || !draws(other)) continue;
    const boxes = [other.seenBefore && shifted(other.seenBefore, shift), other.seenAfter].filter((box) => !!box);
    if (!boxes.some((box) => intersection(padded(box, reachOf(other) + FAINT_SHADOW_PX), place))) continue;
    const heights = MOMENTS.map((moment) => heightOver(other, item, moment));
    const movedAlong = (other.change === 'still' || other.change === 'moved') && isSamePlace(other.shift, shift);
    if (movedAlong && !firstRule(REPAINT_RULES, other, scene)) continue;
    // In one layer, what is gone is listed last, and so taken to have been on top.
    const isUnder = Math.max(...heights) <= 0 && (Math.min(...heights) < 0 || !comesLater);
    const neighbour = { other, boxes, isUnder, isGround: boxes.some((box) => contains(box, place)) };
    if (!firstRule(NO_COVER_RULES, neighbour, item, scene)) footprints.push(coverOf(other, boxes, place));
  }
  return combined(footprints);
}

/** The item, or a container that the other is not in, has an opaque background between the two. */
function isScreenedFrom(other: Item, item: Item): boolean {
  const shared = new Set(lineage(other));
  const screens = (outer: Item, moment: Moment) => {
    const [box, place] = [seenAt(outer, moment), seenAt(item, moment)];
    const isBetween = !other[moment] || heightOver(outer, other, moment) > 0;
    return !!outer[moment]?.opaque && !!box && !!place && contains(box, place) && isBetween;
  };
  return lineage(item).some((outer) => !shared.has(outer) && MOMENTS.every((moment) => screens(outer, moment)));
}

/** The margin of a neighbour that does not overlap must not swallow something small. */
function coverOf(other: Item, boxes: Box[], place: Box): Footprint {
  const shadow = Math.max(other.before?.shadow ?? 0, other.after?.shadow ?? 0);
  const overlapping = boxes.filter((box) => intersection(padded(box, shadow), place));
  return { ...around(other, boxes), ignoring: around(other, overlapping).ignoring };
}

/** Where an item that came, went or changed its box cannot be seen, for opaque things over it. */
export function hiddenPartsOf(item: Item, scene: Scene): Box[] {
  const moment = item.after ? 'after' : 'before';
  const isNear = (other: Item) => boxesOf(item).some((box) => intersection(box, seenAt(other, moment) ?? box));
  return opaqueOver(item, scene, moment, isNear).flatMap((other) => seenAt(other, moment) ?? []);
}
