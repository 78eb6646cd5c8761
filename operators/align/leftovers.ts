// The safety net: changed pixels that nothing in the layout accounts for.

import { areNear, type Component } from '../../imaging/components.js';
import { type Box, padded, union } from '../../model/geometry.js';
import type { ScrollPosition } from '../../model/layout.js';
import { hasRoughLayout } from '../../model/state.js';
import { changesIn, type Frames } from '../visual/frames.js';
import { combined, type Footprint, footprintOf } from './footprints.js';
import { boxesOf, type Item, isText, wasRepainted } from './item.js';
import type { Scene } from './scene.js';

/** Fewer pixels than this are a corner that was painted again. A 4 px dot has more. */
const SPECK = 10;
const GENERATED_GAP = 16;
const SCROLL_BAR = 17;
/** The room that the browser's own validation bubble and option list may take, beside their field. */
const POPUP = { width: 420, bubbleHeight: 110, listHeight: 500 };

export function findLeftovers(
  scene: Scene,
  changed: readonly Box[],
  shown: readonly Box[],
  frames: Frames,
): Component[] {
  const explained = combined([
    ...scene.items.map((item) => footprintOf(item, scene)),
    { ignoring: [...shown, ...drawnByBrowser(scene)], faint: repaintedFreely(scene) },
  ]);
  // Generated content, such as a tooltip, has no box of its own and may lie outside its element's.
  const hosts = scene.items.filter((item) => item.reported && wasRepainted(item)).flatMap(boxesOf);
  return changesIn(frames, { ...explained, within: changed.reduce(union) }).filter(
    ({ box, pixels }) => pixels >= SPECK && !hosts.some((host) => areNear(host, box, GENERATED_GAP)),
  );
}

/** Text is painted again with slightly other edges. Without styles, a control's hover cannot be known. */
function repaintedFreely({ items, transition }: Scene): Footprint['faint'] {
  const hasNoStyles = hasRoughLayout(transition.after.state);
  return items.filter((item) => isText(item) || (hasNoStyles && !item.entry.picture)).flatMap(boxesOf);
}

function drawnByBrowser({ items, transition, viewport }: Scene): Box[] {
  const [before, after] = [transition.before.state, transition.after.state];
  return [
    ...[before, after].flatMap(({ selection }) => (selection ? padded(selection.box, 4) : [])),
    ...scrollBars({ x: 0, y: 0, ...viewport }, before.scroll, after.scroll),
    ...items.flatMap((item) =>
      boxesOf(item).flatMap((box) => scrollBars(box, item.before?.scroll, item.after?.scroll)),
    ),
    ...items.flatMap(popupsOf),
    // A larger viewport shows more of the page.
    { x: before.viewport.width, y: 0, ...viewport },
    { x: 0, y: before.viewport.height, ...viewport },
  ];
}

function scrollBars(box: Box, before?: ScrollPosition, after?: ScrollPosition): Box[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  return [
    { ...box, x: box.x + box.width - SCROLL_BAR, width: SCROLL_BAR },
    { ...box, y: box.y + box.height - SCROLL_BAR, height: SCROLL_BAR },
  ];
}

function popupsOf(item: Item): Box[] {
  const hasList = item.node?.options !== undefined && (item.holds.focusBefore || item.holds.focusAfter);
  if (!hasList && !item.hasMessage) return [];
  const reach = hasList ? POPUP.listHeight : POPUP.bubbleHeight;
  return boxesOf(item).map(({ x, y, width, height }) => ({
    x: x - POPUP.width / 2,
    y: y - reach,
    width: width + POPUP.width,
    height: height + 2 * reach,
  }));
}
