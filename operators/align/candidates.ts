// Elements that look different for no reason that the text gives. The layout names them, and the pixels confirm it.
import type { Component } from '../../imaging/components.js';
import { area, type Box, contains, intersection, padded, shifted, union } from '../../model/geometry.js';
import { firstRule, type Rules } from '../../model/rules.js';
import { changesIn, type Frames, OFF_GRID } from '../visual/frames.js';
import { CAUSE_RULES } from './causes.js';
import { elementChangeOf, pictureChangeOf, type VisualChange, wasPlacedByPage } from './changes.js';
import { coversOf } from './footprints.js';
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
  wasRestyled,
} from './item.js';
import { tagName } from './pairing.js';
import type { Explained } from './reasons.js';
import type { Scene } from './scene.js';

/** A new image that comes with words, or that the page marks as ornament, is not sent unless it takes up this much of the viewport. */
const MIN_NEW_IMAGE_SHARE = 0.1;
const OUTLINE_PX = 4;

export interface Finding extends VisualChange {
  item?: Item;
  parts: Component[];
}

export function boundsOfFinding({ parts }: Finding): Box {
  return parts.map(({ box }) => box).reduce(union);
}

/** The text cannot say what a picture shows, so far fewer things account for a change in one. */
export const PICTURE_CAUSE_RULES: Rules<[Item, Scene, VisualChange]> = {
  // A chart with one pulsing point can still be given new data.
  'the picture changes by itself': (item) => item.noisy && item.entry.restyled !== 'action',
  'it is a small new image that comes with words': (item, scene, { kind }) =>
    kind === 'appeared' && tagName(item.entry) === 'img' && hasWords(item) && isSmall(item, scene),
  'it is a small new picture that the page marks as ornament': (item, scene, { kind }) =>
    kind === 'appeared' && !item.node && tagName(item.entry) !== 'canvas' && isSmall(item, scene),
};

/** `frames` is asked for only when there is something to confirm, and has no answer when nothing can be. */
export function checkElements(
  scene: Scene,
  changed: readonly Box[],
  frames: () => Frames | undefined,
): { findings: Finding[]; explained: Explained[] } {
  const findings: Finding[] = [];
  const explained: Explained[] = [];
  const shown: Box[] = [];
  for (const item of scene.items) {
    const boxes = boxesOf(item).map((box) => padded(box, OUTLINE_PX));
    if (!boxes.some((box) => changed.some((place) => intersection(box, place)))) continue;
    if (!isPicture(item) && shown.some((outer) => boxesOf(item).every((box) => contains(outer, box)))) continue;
    const ofPicture = isPicture(item) ? pictureChangeOf(item, scene) : undefined;
    const change = ofPicture ?? elementChangeOf(item, scene);
    if (!change) continue;
    const cause = ofPicture ? firstRule(PICTURE_CAUSE_RULES, item, scene, change) : firstRule(CAUSE_RULES, item, scene);
    if (cause) {
      explained.push({ rule: cause, item, boxes });
      continue;
    }
    const finding = { ...change, item, parts: confirm(item, scene, frames) };
    if (finding.parts.length === 0) continue;
    findings.push(finding);
    shown.push(padded(boundsOfFinding(finding), 1));
  }
  return { findings, explained };
}

function hasWords({ node, parent }: Item): boolean {
  return !!node && (!!node.name || (parent?.change === 'appeared' && parent.holds.text));
}

function isSmall({ entry, seenAfter }: Item, { viewport }: Scene): boolean {
  return area(seenAfter ?? entry.box) < MIN_NEW_IMAGE_SHARE * area(viewport);
}

function confirm(item: Item, scene: Scene, getFrames: () => Frames | undefined): Component[] {
  const { seenBefore, seenAfter } = item;
  if (seenAfter && !seenBefore && isPicture(item)) return [{ box: seenAfter, pixels: area(seenAfter) }];
  const frames = getFrames();
  if (!frames) return [];
  if (seenBefore && seenAfter && item.change !== 'resized' && !wasPlacedByPage(item, scene)) {
    const shared = intersection(seenAfter, shifted(seenBefore, item.shift));
    return shared ? changesInPlace(item, shared, scene, frames) : [];
  }
  // The old box of something that was also carried along now holds other things.
  const wasCarried = seenAfter && !isSamePlace(item.shift, { x: 0, y: 0 }) && item.holds.text;
  return (wasCarried ? [seenAfter] : boxesOf(item)).flatMap((within) => changesIn(frames, { within }));
}

/** Compares an item with how it looked before, wherever that was. */
function changesInPlace(item: Item, shared: Box, scene: Scene, frames: Frames): Component[] {
  const within = comparedPart(item, shared);
  // A transparent picture shows what is behind it.
  const hasNewGround = !!item.entry.picture && lineage(item.parent).some(wasRepainted);
  const isUntouchedIcon = isIcon(item) && !wasRepainted(item) && !wasRestyled(item) && !wasReplaced(item);
  if (isUntouchedIcon && item.change === 'moved') return [];
  const faint = hasNewGround ? [within] : [];
  const { shift } = item;
  const isOffGrid = [shift.x, shift.y].some((distance) => Math.abs(distance - Math.round(distance)) > 0.01);
  const compared = isOffGrid ? { ...frames, ...OFF_GRID } : frames;
  // Covers take a pass over the whole layout to find, and most pictures that moved match without them.
  if (changesIn(compared, { within, shift, faint }).length === 0) return [];
  const covers = coversOf(item, scene);
  return changesIn(compared, { ...covers, within, shift, faint: [...faint, ...covers.faint] });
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
