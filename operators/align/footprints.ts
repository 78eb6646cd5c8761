// Which pixels an item may have changed.
import { type Box, contains, padded } from '../../model/geometry.js';
import { firstRule, type Rules } from '../../model/rules.js';
import type { Comparison } from '../visual/frames.js';
import {
  boxesOf,
  draws,
  hoverOrFocusChanged,
  type Item,
  isInBothStates,
  isPicture,
  isSamePlace,
  isText,
  isWidget,
  wasRepainted,
} from './item.js';
import type { Scene } from './scene.js';

/** Italics, accents and underlines reach this far beyond a text's box. */
const TEXT_OVERHANG_PX = 3;
/** Focus rings and arrows reach this far beyond an element, and the faint part of a shadow this much further. */
const FOCUS_RING_PX = 8;
export const FAINT_SHADOW_PX = 48;
/** A container that grows moves its border and its rounded corners. */
const CORNER_PX = 24;
export const SCROLL_BAR_PX = 17;
const CLICKED_TAGS = /^(a|button|input|label|select|summary|textarea)\b/;

export type Footprint = Required<Pick<Comparison, 'ignoring' | 'faint'>>;

export function combined(footprints: readonly Footprint[]): Footprint {
  return { ignoring: footprints.flatMap((it) => it.ignoring), faint: footprints.flatMap((it) => it.faint) };
}

export function reachOf(item: Item): number {
  return isText(item) ? TEXT_OVERHANG_PX : Math.max(FOCUS_RING_PX, item.before?.shadow ?? 0, item.after?.shadow ?? 0);
}

export function around(item: Item, boxes: Box[]): Footprint {
  const reach = reachOf(item);
  return {
    ignoring: boxes.map((box) => padded(box, reach)),
    faint: item.entry.filled || item.before?.filled ? boxes.map((box) => padded(box, reach + FAINT_SHADOW_PX)) : [],
  };
}

/** Why an item may look different where it stands. */
export const REPAINT_RULES: Rules<[Item, Scene]> = {
  'it changes by itself': (item) => item.noisy,
  'it was restyled': wasRepainted,
  'the text reports these words': (item) => isText(item) && item.reported,
  'the element around these words was restyled': (item) => isText(item) && !!item.parent && wasRepainted(item.parent),
  'it was changing while the image was taken': (item, { viewport }) =>
    !!item.entry.unsteady && isPlainElement(item) && isWidget(item, viewport),
  // The browser draws a native control's hover, ring and caret with no trace in its styles.
  'the text reports this control': (item) => item.reported && isControl(item),
  'the control has or had hover or focus': (item) =>
    !!(item.entry.focused || item.before?.focused || item.entry.hovered || hoverOrFocusChanged(item)) &&
    isControl(item),
  'the text reports this shape': (item, scene) => item.reported && isSmallShape(item, scene),
  'the shape gained or lost hover or focus': (item, scene) => hoverOrFocusChanged(item) && isSmallShape(item, scene),
};

/** Why an item that looks the same covers other pixels than it did. */
export const LAYOUT_RULES: Rules<[Item]> = {
  'it moved': (item) => item.change === 'moved',
  'its size changed': (item) => item.change === 'resized',
  'it came or went': (item) => !isInBothStates(item),
  'more or less of it is in view': ({ change, seenBefore, seenAfter }) =>
    change === 'still' &&
    !!seenBefore &&
    !!seenAfter &&
    !(contains(seenBefore, seenAfter) && contains(seenAfter, seenBefore)),
};

function isPlainElement(item: Item): boolean {
  return !isText(item) && !isPicture(item);
}

function isControl(item: Item): boolean {
  return isPlainElement(item) && !!(item.node?.control || item.entry.focused || CLICKED_TAGS.test(item.entry.tag));
}

function isSmallShape(item: Item, { viewport }: Scene): boolean {
  return isPlainElement(item) && draws(item) && isWidget(item, viewport);
}

/** The pixels that the change in an item's place, size or paint accounts for, and the rule that says so. */
export function footprintOf(item: Item, scene: Scene): (Footprint & { rule: string; item: Item }) | undefined {
  const repaint = firstRule(REPAINT_RULES, item, scene);
  if (repaint) return { rule: repaint, item, ...around(item, boxesOf(item)) };
  const rule = draws(item) || hasListMarker(item) ? firstRule(LAYOUT_RULES, item) : undefined;
  return rule ? { rule, item, ...sweptBy(item) } : undefined;
}

function hasListMarker({ entry }: Item): boolean {
  return /^(li|summary)\b/.test(entry.tag);
}

function sweptBy(item: Item): Footprint {
  const { before, after, seenBefore, seenAfter } = item;
  if (hasListMarker(item)) return around(item, boxesOf(item).map(withListMarker));
  const onlyGrew = before && after && isSamePlace(before.box, after.box) && !isText(item) && !item.entry.picture;
  if (!onlyGrew || !seenBefore || !seenAfter) return around(item, boxesOf(item));
  return {
    ...around(item, boxesOf(item)),
    ignoring: movedEdges(seenBefore, seenAfter, Math.max(CORNER_PX, reachOf(item))),
  };
}

function withListMarker(box: Box): Box {
  return { ...box, x: box.x - 40, width: box.width + 80 };
}

/** The strips that the edges of a box swept as it became another. */
function movedEdges(a: Box, b: Box, margin: number): Box[] {
  const [left, top] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - left;
  const height = Math.max(a.y + a.height, b.y + b.height) - top;
  const column = (from: number, to: number) => ({ x: Math.min(from, to), y: top, width: Math.abs(to - from), height });
  const row = (from: number, to: number) => ({ x: left, y: Math.min(from, to), width, height: Math.abs(to - from) });
  return [column(a.x, b.x), column(a.x + a.width, b.x + b.width), row(a.y, b.y), row(a.y + a.height, b.y + b.height)]
    .filter((strip) => strip.width > 0 && strip.height > 0)
    .map((strip) => padded(strip, margin));
}
