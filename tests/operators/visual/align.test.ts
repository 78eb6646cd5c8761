import path from 'node:path';
import { firstValueFrom, of } from 'rxjs';
import { describe, expect, test } from 'vitest';
import type { Transition } from '../../../model/transition.js';
import { connectedComponents, domDiff, route } from '../../../operators/index.js';
import { fromRun } from '../../../sources/index.js';
import { BLACK, box, type Colour } from '../../imaging/images.js';
import { collect } from '../../support/scratch.js';
import { screen, step } from './steps.js';

const routed = (transition: Transition) =>
  firstValueFrom(of(transition).pipe(domDiff(), connectedComponents(), route()));

// scripts/record-align-fixture.mjs has the pages, and stores with each step what is right for it.
const RECORDED = await collect(fromRun(path.resolve(import.meta.dirname, '../../../fixtures/align')).through([]));
const CASES = RECORDED.map((saved: any) => ({ ...saved.action.metadata, saved }));

describe('a recorded step', () => {
  test.for(CASES.filter(({ sent }) => sent))('gets a crop because $rule', async ({ rule, saved }) => {
    const { pixels, routing } = await routed(saved);
    expect(pixels!.regions.map(({ reason }) => reason)).toEqual([rule]);
    expect(routing!.route).toBe('crop_with_context');
    expect(routing!.regions[0]).not.toHaveProperty('reason');
  });

  test.for(CASES.filter(({ sent }) => !sent))('needs no image because $rule', async ({ rule, saved }) => {
    const { pixels, routing } = await routed(saved);
    expect(pixels!.reasons!.flatMap(({ rules }) => rules!.map((it) => it.rule))).toContain(rule);
    expect(routing!.route).toBe('text_only');
  });
});

test('a page that was read before it was drawn is not compared', async () => {
  const places = Array.from({ length: 10 }, (_, at) => box(40, 40 + 30 * at, 200, 16));
  const layout = places.map((place, at) => ({ id: `t${at}`, tag: '#text', box: place }));
  const shapes = places.map(({ x, y }): [ReturnType<typeof box>, Colour] => [box(x, y + 4, 180, 8), BLACK]);
  const { pixels, routing } = await routed(step(await screen({ layout }), await screen({ layout, shapes })));
  expect(pixels!.reasons![0]!.rules).toEqual([{ rule: 'the page was read before the browser had drawn it', count: 1 }]);
  expect(routing!.route).toBe('text_only');
});

test("an icon's edge that is smoothed a shade differently is no change, unlike one that goes", async () => {
  const layout = [{ id: 'i', tag: 'svg', ref: 'e9', box: box(40, 40, 20, 20), paint: 1, picture: true }];
  const withEdge = (grey: number) =>
    screen({
      layout,
      shapes: [
        [box(44, 44, 4, 12), BLACK],
        [box(48, 44, 2, 3), [grey, grey, grey]],
      ],
    });
  const routeOf = async (grey: number) =>
    (await routed(step(await withEdge(168), await withEdge(grey)))).routing!.route;
  expect([await routeOf(179), await routeOf(255)]).toEqual(['text_only', 'crop_with_context']);
});

test('what a larger viewport adds is no change', async () => {
  const larger = await screen({ viewport: { width: 1400, height: 720 }, shapes: [[box(1300, 50, 60, 60), BLACK]] });
  const { pixels, routing } = await routed(step(await screen({}), larger));
  expect(pixels!.reasons![0]!.rules).toContainEqual({ rule: 'the viewport grew', count: 1 });
  expect(routing!.route).toBe('text_only');
});

test('rules are kept for the 50 largest regions', async () => {
  const dots = Array.from({ length: 60 }, (_, at): [ReturnType<typeof box>, Colour] => [
    box(50 + 100 * (at % 10), 50 + 100 * Math.floor(at / 10), 8, 4 + at),
    BLACK,
  ]);
  const { pixels } = await routed(step(await screen({}), await screen({ shapes: dots })));
  const unrecorded = pixels!.reasons!.filter(({ rules }) => !rules);
  expect([pixels!.reasons!.length, unrecorded.map(({ bbox }) => bbox.y)]).toEqual([60, Array(10).fill(50)]);
});
