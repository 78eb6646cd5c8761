// Elements that look different for no reason that the text gives. The layout names them, and the pixels confirm it.
import type { Component } from '../../imaging/components.js';
import { area, type Box, contains, intersection, padded, union } from '../../model/geometry.js';
import { firstRule, type Rules } from '../../model/rules.js';
import type { Frames } from '../visual/frames.js';
import { CAUSE_RULES, followsCaret } from './causes.js';
import { elementChangeOf, pictureChangeOf, type VisualChange } from './changes.js';
import { changedInside, confirm, OUTLINE_PX } from './confirm.js';
import { boxesOf, type Item, isInBothStates, isPicture, lineage, wasRepainted, wasReplaced } from './item.js';
import { tagName } from './pairing.js';
import type { Explained } from './reasons.js';
import type { Scene } from './scene.js';
import { isHidden } from './stacking.js';
import { onlyHighlightsTooltip } from './tooltips.js';
import { WORDED_RULES } from './worded.js';

/** A new image that comes with words, or that the page marks as ornament, is not sent unless it takes up this much of the viewport. */
const MIN_NEW_IMAGE_SHARE = 0.1;

export interface Finding extends VisualChange {
  item?: Item;
  parts: Component[];
  /** The rule by which its caption says all that an image would. */
  worded?: string;
}

export function boundsOfFinding({ parts }: Finding): Box {
  return parts.map(({ box }) => box).reduce(union);
}

/** Why a change in an item cannot be seen. */
export const HIDDEN_RULES: Rules<[Item, Scene]> = {
  'something opaque lies over it': (item, scene) =>
    (!item.seenAfter || isHidden(item, scene, 'after')) &&
    (!item.seenBefore || item.change === 'still' || isHidden(item, scene, 'before')),
};

/** Why a picture still shows what it did, so that what accounts for any element's styling accounts for its own. */
export const SAME_CONTENT_RULES: Rules<[Item, Scene, () => Frames | undefined]> = {
  'styles changed on or around an image that was left alone': (item) =>
    tagName(item.entry) === 'img' && !item.after?.restyled && !wasReplaced(item) && lineage(item, 3).some(wasRepainted),
  'only its frame differs': (item, scene, frames) => wasRepainted(item) && !changedInside(item, scene, frames()),
};

/** Why the pixels that differ in a picture are no news. */
export const PICTURE_PIXEL_RULES: Rules<[Item, Component[], Scene, Frames]> = {
  'it only shades what its tooltip reports': onlyHighlightsTooltip,
};

/** The text cannot say what a picture shows, so far fewer things account for a change in one. */
export const PICTURE_CAUSE_RULES: Rules<[Item, Scene, VisualChange]> = {
  // A chart with one pulsing point can still be given new data.
  'the picture changes by itself': (item) => item.noisy && item.entry.restyled !== 'action',
  "it is an editor's ruler, and follows the caret": (item, scene, { kind }) =>
    kind === 'redrawn' && followsCaret(item, scene),
  'it is a small new image that comes with words': (item, scene, { kind }) =>
    kind === 'appeared' && tagName(item.entry) === 'img' && hasWords(item) && isSmall(item, scene),
  'it is a small new picture that the page marks as ornament': (item, scene, { kind }) =>
    kind === 'appeared' && !item.node && tagName(item.entry) !== 'canvas' && isSmall(item, scene),
};

/**
 * `frames` is asked for only when there is something to confirm, and has no answer when nothing can be. `judged` are
 * the pictures in which small differences were forgiven, and must not be found again.
 */
export function checkElements(
  scene: Scene,
  changed: readonly Box[],
  frames: () => Frames | undefined,
): { findings: Finding[]; explained: Explained[]; judged: Box[] } {
  const findings: Finding[] = [];
  const explained: Explained[] = [];
  const shown: Box[] = [];
  const judged: Box[] = [];
  for (const item of scene.items) {
    const boxes = boxesOf(item).map((box) => padded(box, OUTLINE_PX));
    if (!boxes.some((box) => changed.some((place) => intersection(box, place)))) continue;
    if (!isPicture(item) && shown.some((outer) => boxesOf(item).every((box) => contains(outer, box)))) continue;
    const ofPicture = isPicture(item) ? pictureChangeOf(item, scene) : undefined;
    const change = ofPicture ?? elementChangeOf(item, scene);
    if (!change) continue;
    const outcome = causeOf(item, ofPicture, scene, frames) ?? unexplainedParts(item, scene, frames);
    const isJudged = typeof outcome === 'string' ? outcome in PICTURE_PIXEL_RULES : tagName(item.entry) === 'img';
    if (ofPicture && isJudged && item.seenAfter) judged.push(item.seenAfter);
    if (typeof outcome === 'string') explained.push({ rule: outcome, item, boxes });
    if (typeof outcome === 'string' || outcome.length === 0) continue;
    const compared = change.kind === 'restyled' && item.after?.became ? frames() : undefined;
    const finding = { ...change, item, parts: outcome, worded: compared && firstRule(WORDED_RULES, item, compared) };
    findings.push(finding);
    shown.push(padded(boundsOfFinding(finding), 1));
  }
  return { findings, explained, judged };
}

function causeOf(
  item: Item,
  ofPicture: VisualChange | undefined,
  scene: Scene,
  frames: () => Frames | undefined,
): string | undefined {
  const cause = ofPicture
    ? firstRule(PICTURE_CAUSE_RULES, item, scene, ofPicture)
    : firstRule(CAUSE_RULES, item, scene);
  if (cause) return cause;
  const isOnlyStyled = ofPicture && isInBothStates(item) && firstRule(SAME_CONTENT_RULES, item, scene, frames);
  return (isOnlyStyled && firstRule(CAUSE_RULES, item, scene)) || firstRule(HIDDEN_RULES, item, scene);
}

/** The pixels that show an item's change, or the rule that accounts for them. */
function unexplainedParts(item: Item, scene: Scene, getFrames: () => Frames | undefined): Component[] | string {
  const parts = confirm(item, scene, getFrames);
  if (parts === 'covered') return 'only what lies over it or shows through it changed';
  const frames = parts.length > 0 && isPicture(item) && isInBothStates(item) && getFrames();
  return (frames && firstRule(PICTURE_PIXEL_RULES, item, parts, scene, frames)) || parts;
}

function hasWords({ node, parent }: Item): boolean {
  return !!node && (!!node.name || (parent?.change === 'appeared' && parent.holds.text));
}

function isSmall({ entry, seenAfter }: Item, { viewport }: Scene): boolean {
  return area(seenAfter ?? entry.box) < MIN_NEW_IMAGE_SHARE * area(viewport);
}
