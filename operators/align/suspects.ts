// Elements that look different for no reason that the text gives. The layout names them, and the pixels confirm it.
import type { Component } from '../../imaging/components.js';
import { area, type Box, contains, intersection, padded, shifted, union } from '../../model/geometry.js';
import { hasRoughLayout } from '../../model/state.js';
import { changesIn, type Frames, OFF_GRID } from '../visual/frames.js';
import { hasKnownCause } from './causes.js';
import { coversOf } from './footprints.js';
import {
  boxesOf,
  changedAttention,
  draws,
  type Item,
  isIcon,
  isInBothStates,
  isPicture,
  isSamePlace,
  isText,
  lineage,
  movedInParent,
  wasRepainted,
  wasReplaced,
  wasRestyled,
} from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';

/** A new image that comes with words, or that the page marks as ornament, is not sent unless it takes up this much of the viewport. */
const PROMINENT_SHARE = 0.1;
const OUTLINE = 4;
const TALLEST_LINE = 28;

export interface Finding {
  item?: Item;
  /** A verb in the past tense: `redrawn`, `restyled`, `appeared`. */
  kind: string;
  parts: Component[];
}

export function boundsOfFinding({ parts }: Finding): Box {
  return parts.map(({ box }) => box).reduce(union);
}

/** `frames` is asked for only when there is something to confirm, and has no answer when nothing can be. */
export function findSuspects(scene: Scene, changed: readonly Box[], frames: () => Frames | undefined): Finding[] {
  const findings: Finding[] = [];
  const shown: Box[] = [];
  for (const item of scene.items) {
    const boxes = boxesOf(item);
    if (!boxes.some((box) => changed.some((place) => intersection(padded(box, OUTLINE), place)))) continue;
    if (!isPicture(item) && shown.some((outer) => boxes.every((box) => contains(outer, box)))) continue;
    const kind = isPicture(item) ? suspectPicture(item, scene) : suspectElement(item, scene);
    const parts = kind ? confirm(item, scene, frames) : [];
    if (!kind || parts.length === 0) continue;
    findings.push({ item, kind, parts });
    shown.push(padded(boundsOfFinding({ kind, parts }), 1));
  }
  return findings;
}

function suspectPicture(item: Item, scene: Scene): string | undefined {
  const tag = tagName(item.entry);
  // A chart with one pulsing point can still be given new data.
  if (item.noisy && item.entry.restyled !== 'action') return undefined;
  if (item.fate === 'entered' && tag !== 'img' && cameWithTarget(scene)) return 'shown';
  if (!item.after || (item.fate === 'entered' && !item.reported)) return suspectElement(item, scene);
  if (!item.before) return isWorthShowing(item, scene) ? 'appeared' : undefined;
  if (item.fate === 'resized' && tag !== 'canvas') return suspectElement(item, scene);
  if (wasPlacedByPage(item, scene)) return 'moved';
  return tag === 'img' ? 'changed' : 'redrawn';
}

/** The target had to be scrolled to, so there is no telling what the action did to the things around it. */
function cameWithTarget({ target, transition }: Scene): boolean {
  return target?.fate === 'entered' && !['scroll', 'hover'].includes(transition.action.type);
}

function isWorthShowing({ entry, node, seenAfter, parent }: Item, { viewport }: Scene): boolean {
  const tag = tagName(entry);
  const hasWords = !!node?.name || (parent?.fate === 'appeared' && parent.holds.text);
  const isToldOrOrnament = node ? tag === 'img' && hasWords : tag !== 'canvas';
  return !isToldOrOrnament || area(seenAfter ?? entry.box) >= PROMINENT_SHARE * area(viewport);
}

function suspectElement(item: Item, scene: Scene): string | undefined {
  const kind = changeOf(item, scene);
  return kind && !hasKnownCause(item, scene) ? kind : undefined;
}

function changeOf(item: Item, scene: Scene): string | undefined {
  if (isText(item)) return wasRewrapped(item) ? 'restyled' : isRewritten(item, scene) ? 'changed' : undefined;
  if (!item.holds.ink) return undefined;
  if (!isInBothStates(item)) return draws(item) || wasRestyled(item) ? arrivalOrDeparture(item, scene) : undefined;
  const isResized = item.fate === 'resized' && wasSizedByPage(item);
  if (wasRepainted(item)) return isResized && !item.holds.text ? 'resized' : 'restyled';
  if (item.fate === 'resized') return isResized ? 'resized' : undefined;
  if (wasPlacedByPage(item, scene)) return 'moved';
  return isIcon(item) ? 'changed' : undefined;
}

/** An editor makes words bold or red by putting them into an element, and plain by taking them out. */
function wasRewrapped({ before, after, parent }: Item): boolean {
  return !!before && before.id === after?.id && !!parent && before.parent !== parent.before?.id;
}

/** The tree leaves out some text that is on screen, such as the count in a button that has a label of its own. */
function isRewritten({ before, after, fate, parent }: Item, scene: Scene): boolean {
  if (!before || !after) {
    if (parent && !isInBothStates(parent)) return parent.fate === 'appeared' || parent.fate === 'vanished';
    return !scene.scrolled && !scene.items.some((other) => other.reported || other.fate === 'moved');
  }
  const isOneLine = before.box.height === after.box.height && after.box.height <= TALLEST_LINE;
  return fate === 'resized' && isOneLine && !!parent && !wasRepainted(parent);
}

function arrivalOrDeparture(item: Item, scene: Scene): string | undefined {
  if (item.fate === 'appeared' || item.fate === 'vanished') return draws(item) ? item.fate : undefined;
  if (item.after?.restyled === 'action' && cameWithTarget(scene)) return 'restyled';
  // A recorder without a tree lists controls as they come and go, and the text has those.
  if (scene.scrolled || item.holds.text || hasRoughLayout(scene.transition.after.state)) return undefined;
  // It slid or grew into view, or out of it, unless other things moved too and pushed it.
  if (!wasRestyled(item) && scene.items.some(({ fate }) => fate === 'moved' || fate === 'resized')) return undefined;
  return item.after ? 'appeared' : 'vanished';
}

/** Its size is a fact of its own, as a bar's is, and does not follow from its content or its container. */
function wasSizedByPage(item: Item): boolean {
  if (!draws(item)) return false;
  if (wasRestyled(item)) return true;
  return item.children.length === 0 && !!item.parent && item.parent.fate !== 'resized';
}

/** It was put somewhere else, as a slider's thumb is, and not carried along by scrolling or by its neighbours. */
function wasPlacedByPage(item: Item, { scrolled }: Scene): boolean {
  const { parent } = item;
  const followsTrack =
    draws(item) && !!parent && wasRestyled(parent) && parent.fate !== 'resized' && !parent.holds.text;
  return (wasRestyled(item) || followsTrack) && movedInParent(item) && !item.holds.text && !scrolled;
}

function confirm(item: Item, scene: Scene, getFrames: () => Frames | undefined): Component[] {
  const { seenBefore, seenAfter } = item;
  if (seenAfter && !seenBefore && isPicture(item)) return [{ box: seenAfter, pixels: area(seenAfter) }];
  const frames = getFrames();
  if (!frames) return [];
  if (seenBefore && seenAfter && item.fate !== 'resized' && !wasPlacedByPage(item, scene)) {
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
  if (isUntouchedIcon && item.fate === 'moved') return [];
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
  if (wasRepainted(item)) return padded(shared, Math.max(OUTLINE, item.after?.shadow ?? 0, item.before?.shadow ?? 0));
  // The outermost pixels are shared with neighbours, and a focus ring is drawn over them.
  const inset = Math.min(item.fate === 'still' && !changedAttention(item) ? 0 : 2, shared.width / 4, shared.height / 4);
  return padded(shared, -inset);
}
