import { toHandle } from '../../../imaging/codec.js';
import { decode } from '../../../imaging/decode.js';
import { scaledOut } from '../../../imaging/pixels.js';
import type { Box, Size } from '../../../model/geometry.js';
import { Between } from '../../../model/happening.js';
import type { LayoutEntry } from '../../../model/layout.js';
import { Settings } from '../../../model/settings.js';
import type { Snapshot } from '../../../model/state.js';
import type { Transition } from '../../../model/transition.js';
import { BLACK, box, type Colour, drawn } from '../../imaging/images.js';

export const VIEWPORT = { width: 1280, height: 720 };
export const CHART = box(600, 200, 320, 160);

interface Screen {
  layout?: LayoutEntry[];
  shapes?: [Box, Colour][];
  viewport?: Size;
  scale?: number;
}

/** A page that holds the canvas `e5`, with its image already decoded. */
export async function screen({ layout = [], shapes = [], viewport = VIEWPORT, scale = 1 }: Screen): Promise<Snapshot> {
  const scaled = shapes.map(([shape, colour]): [Box, Colour] => [scaledOut(shape, scale), colour]);
  const image = await toHandle(drawn({ width: viewport.width * scale, height: viewport.height * scale }, ...scaled));
  await decode(image);
  const tree = { ref: 'e1', role: 'page', children: [{ ref: 'e5', role: 'canvas', name: 'Sales' }] };
  const scroll = { x: 0, y: 0, ...viewport };
  return { image, state: { url: 'http://shop.test/', title: 'Shop', tree, layout, viewport, scroll } };
}

export const canvasAt = (place: Box): LayoutEntry => ({ id: 'c', tag: 'canvas', ref: 'e5', box: place, picture: true });

/** The canvas with one bar on it. */
export function chart(barHeight: number, more: Screen = {}): Promise<Snapshot> {
  const bar = box(CHART.x + 20, CHART.y + CHART.height - barHeight, 80, barHeight);
  return screen({ layout: [canvasAt(CHART)], shapes: [[bar, BLACK]], ...more });
}

/** A click after which the text has nothing to report. */
export function step(before: Snapshot, after: Snapshot, more: Partial<Transition> = {}): Transition {
  return {
    format_version: 1,
    step: 1,
    action: { type: 'click', target: 'Go' },
    result: { ok: true, message: 'clicked' },
    before,
    after,
    between: Between.parse({}),
    settings: Settings.parse({}),
    diff: { changes: [], patch: { root: 'e1', entries: [] }, touched: [] },
    ...more,
  };
}
