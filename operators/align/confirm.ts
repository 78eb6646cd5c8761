// The pixels that show the change which the layout has found in an item.
import type { Component } from '../../imaging/components.js';
import { area, type Box, intersection, padded, shifted } from '../../model/geometry.js';
import { changesIn, type Frames, isRedrawnAlike, OFF_GRID } from '../visual/frames.js';
import { wasPlacedByPage } from './changes.js';
import { coversOf, hiddenPartsOf } from './covers.js';
import {
  boxesOf,
  hoverOrFocusChanged,
  type Item,
  isIcon,
  isPicture,
  isSamePlace,
  lineage,
  wasRepainted,
  wasReplaced,
} from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';
import { isHidden } from './stacking.js';

export const OUTLINE_PX = 4;

/** `covered` says that pixels do differ, and that what lies over or behind the item accounts for them all. */
export function confirm(item: Item, scene: Scene, getFrames: () => Frames | undefined): Component[] | 'covered' {
  const { seenBefore, seenAfter } = item;
  // There is no earlier look of it to compare with.
  const isUnseen = seenBefore ? wasRepainted(item) && isHidden(item, scene, 'before') : isPicture(item);
  if (seenAfter && isUnseen) return [{ box: seenAfter, pixels: area(seenAfter) }];
  const frames = getFrames();
  if (!frames) return [];
  if (seenBefore && seenAfter && item.change !== 'resized' && !wasPlacedByPage(item, scene)) {
    const shared = sharedPart(item);
    return shared ? changesInPlace(item, comparedPart(item, shared), scene, frames) : [];
  }
  // The old box of something that was also carried along now holds other things.
  const wasCarried = seenAfter && !isSamePlace(item.shift, { x: 0, y: 0 }) && item.holds.text;
  const ignoring = hiddenPartsOf(item, scene);
  return (wasCarried ? [seenAfter] : boxesOf(item)).flatMap((within) => changesIn(frames, { within, ignoring }));
}

/** Whether anything differs in a picture, apart from its border and outline. */
export function changedInside(item: Item, scene: Scene, frames: Frames | undefined): boolean {
  const shared = sharedPart(item);
  if (!shared || !frames) return true;
  const parts = changesInPlace(item, padded(shared, -OUTLINE_PX), scene, frames);
  return parts !== 'covered' && parts.length > 0;
}

function sharedPart({ seenBefore, seenAfter, shift }: Item): Box | undefined {
  return seenBefore && seenAfter && intersection(seenAfter, shifted(seenBefore, shift));
}

/** Compares an item with how it looked before, wherever that was. */
function changesInPlace(item: Item, within: Box, scene: Scene, frames: Frames): Component[] | 'covered' {
  // A transparent picture shows what is behind it.
  const hasNewGround = !!item.entry.picture && lineage(item.parent).some(wasRepainted);
  const isUntouched = !wasRepainted(item) && !item.holds.edit && !wasReplaced(item);
  const isUntouchedIcon = isUntouched && isIcon(item);
  if (isUntouchedIcon && item.change === 'moved') return [];
  const faint = hasNewGround ? [within] : [];
  const { shift } = item;
  const isOffGrid = [shift.x, shift.y].some((distance) => Math.abs(distance - Math.round(distance)) > 0.01);
  // The browser scales a photograph, and smooths an icon's edges, more or less finely as it has time.
  const tag = tagName(item.entry);
  const isUntouchedImage =
    isUntouched && (tag === 'img' || (tag === 'svg' && isUntouchedIcon)) && !item.after?.restyled;
  const compared = isOffGrid || isUntouchedImage ? { ...frames, ...OFF_GRID } : frames;
  // Covers take a pass over the whole layout to find, and most pictures that moved match without them.
  if (changesIn(compared, { within, shift, faint }).length === 0) return [];
  if (isUntouchedIcon && mayBeRasterisedAnew(item) && isRedrawnAlike(frames, padded(within, 1))) return [];
  const covers = coversOf(item, scene);
  const parts = changesIn(compared, { ...covers, within, shift, faint: [...faint, ...covers.faint] });
  return parts.length > 0 ? parts : 'covered';
}

/** A style such as `will-change` gives an element a layer of its own, whose pixel grid may lie a fraction off. */
export function mayBeRasterisedAnew(item: Item): boolean {
  const hasLayer = (it: Item, moment: 'before' | 'after') => it[moment]?.layer !== it.parent?.[moment]?.layer;
  return lineage(item.parent).some(
    (outer) => !!outer.after?.restyled || hasLayer(outer, 'before') !== hasLayer(outer, 'after'),
  );
}

function comparedPart(item: Item, shared: Box): Box {
  if (wasRepainted(item))
    return padded(shared, Math.max(OUTLINE_PX, item.after?.shadow ?? 0, item.before?.shadow ?? 0));
  // The outermost pixels are shared with neighbours, and a focus ring is drawn over them.
  const inset = Math.min(
    item.change === 'still' && !hoverOrFocusChanged(item) ? 0 : 2,
    shared.width / 4,
    shared.height / 4,
  );
  return padded(shared, -inset);
}
