import { isOnlyShaded } from '../../imaging/colours.js';
import type { Component } from '../../imaging/components.js';
import { boundsOf, scaledOut } from '../../imaging/pixels.js';
import { area, intersection, padded } from '../../model/geometry.js';
import type { Frames } from '../visual/frames.js';
import { boxesOf, draws, type Item, isInBothStates, isSamePlace, isText, lineage } from './item.js';
import type { Scene } from './scene.js';
import { heightOver } from './stacking.js';

const MAX_HIGHLIGHT_SHARE = 0.1;
const MAX_TOOLTIP_GAP_PX = 16;
const [MAX_CROSSHAIR_PX, MIN_CROSSHAIR_PX] = [1, 24];

/** A chart shades the bar under the pointer, and its tooltip says which that is. */
export function onlyHighlightsTooltip(chart: Item, parts: Component[], { items }: Scene, frames: Frames): boolean {
  const { before, after, seenAfter, shift } = chart;
  if (!before || !seenAfter || !(before.hovered || after?.hovered)) return false;
  if (parts.reduce((sum, { pixels }) => sum + pixels, 0) > MAX_HIGHLIGHT_SHARE * area(seenAfter)) return false;
  const isOnChart = (words: Item) =>
    boxesOf(words).some((box) => boxesOf(chart).some((own) => intersection(padded(own, MAX_TOOLTIP_GAP_PX), box)));
  const floats = (words: Item) => heightOver(words, chart, words.after ? 'after' : 'before') > 0;
  const isTooltip = (words: Item) =>
    isText(words) && words.reported && isOnChart(words) && floats(words) && followsPointer(words, chart);
  if (!items.some(isTooltip)) return false;
  const by = { x: Math.round(shift.x * frames.scale), y: Math.round(shift.y * frames.scale) };
  return parts.every(({ box }) => {
    const within = intersection(scaledOut(box, frames.scale), boundsOf(frames.after));
    const isCrosshair =
      Math.min(box.width, box.height) <= MAX_CROSSHAIR_PX && Math.max(box.width, box.height) >= MIN_CROSSHAIR_PX;
    return !within || isCrosshair || isOnlyShaded(frames.before, frames.after, within, by);
  });
}

/** The box that holds the words came, went or moved, which a legend's does not. */
function followsPointer(words: Item, chart: Item): boolean {
  const shared = new Set(lineage(chart));
  return lineage(words.parent).some(
    (outer) => !shared.has(outer) && draws(outer) && !(isInBothStates(outer) && isSamePlace(outer.shift, chart.shift)),
  );
}
