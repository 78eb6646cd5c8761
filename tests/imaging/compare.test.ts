import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changedBoxes, changedComponents } from '../../imaging/compare.js';
import { ChangeGrid, type Component, mergeNearby } from '../../imaging/components.js';
import type { Pixels } from '../../imaging/pixels.js';
import { BLACK, box, type Colour, drawn, GREEN, RED } from './images.js';

const SIZE = { width: 90, height: 70 };
const blank = drawn(SIZE);
const isBlack = (image: Pixels, x: number, y: number) =>
  x >= 0 && x < image.width && image.data[(y * image.width + x) * 4] === 0;

function floodFill(image: Pixels): Component[] {
  const seen = new Set<string>();
  const fill = (startX: number, startY: number) => {
    const found: [number, number][] = [];
    const open: [number, number][] = [[startX, startY]];
    for (const [x, y] of open) {
      if (!isBlack(image, x, y) || seen.has(`${x},${y}`)) continue;
      seen.add(`${x},${y}`);
      found.push([x, y]);
      for (const dx of [-1, 0, 1]) for (const dy of [-1, 0, 1]) open.push([x + dx, y + dy]);
    }
    return found;
  };
  const components: Component[] = [];
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) {
      const found = fill(x, y);
      if (found.length === 0) continue;
      const xs = found.map((point) => point[0]);
      const bounds = box(Math.min(...xs), y, 0, Math.max(...found.map((point) => point[1])) - y + 1);
      components.push({ box: { ...bounds, width: Math.max(...xs) - bounds.x + 1 }, pixels: found.length });
    }
  }
  return components;
}

const upTo = (max: number, min = 0) => fc.integer({ min, max });
const scatter = (count: number) =>
  fc
    .array(fc.tuple(upTo(89), upTo(69), upTo(9, 1), upTo(9, 1)), { maxLength: count, size: 'max' })
    .map((shapes) => drawn(SIZE, ...shapes.map((shape): [ReturnType<typeof box>, Colour] => [box(...shape), BLACK])));

describe('against a naive flood fill', () => {
  test('labelling finds the same components', () => {
    const agrees = (image: Pixels) => {
      const grid = new ChangeGrid(SIZE, 1);
      for (let y = 0; y < SIZE.height; y++) {
        for (let x = 0; x < SIZE.width; x++) if (isBlack(image, x, y)) grid.addRun(y, x, x + 1);
      }
      expect(grid.takeComponents()).toEqual(floodFill(image));
    };
    fc.assert(fc.property(scatter(120), agrees), { seed: 1, numRuns: 150 });
  });

  test('the coarse grid changes nothing once nearby components are merged', () => {
    const agrees = (image: Pixels) => {
      expect(changedComponents(blank, image)).toEqual(mergeNearby(floodFill(image), 16));
    };
    fc.assert(fc.property(scatter(10), agrees), { seed: 2, numRuns: 300 });
  });
});

test('equally bright colours differ', () => {
  const swatch = box(10, 10, 8, 8);
  expect(changedBoxes(drawn(SIZE, [swatch, RED]), drawn(SIZE, [swatch, GREEN]))).toEqual([swatch]);
});

test('raster noise is not a change', () => {
  expect(changedBoxes(blank, drawn(SIZE, [box(0, 0, 50, 50), [253, 252, 255]]))).toEqual([]);
});

test('nearby changes are one region, and distant ones are two', () => {
  const withGap = (gap: number) => drawn(SIZE, [box(0, 0, 5, 5), BLACK], [box(5 + gap, 0, 5, 5), BLACK]);
  expect(changedBoxes(blank, withGap(15))).toEqual([box(0, 0, 25, 5)]);
  expect(changedBoxes(blank, withGap(16))).toEqual([box(0, 0, 5, 5), box(21, 0, 5, 5)]);
});

test('what only the larger frame shows has changed', () => {
  expect(changedBoxes(blank, drawn({ width: 100, height: 70 }))).toEqual([box(90, 0, 10, 70)]);
  expect(changedBoxes(blank, drawn({ width: 90, height: 75 }))).toEqual([box(0, 70, 90, 5)]);
  expect(changedBoxes(blank, drawn({ width: 40, height: 40 }))).toEqual([]);
});

test('content that moved is the same once the move is allowed for', () => {
  const before = drawn(SIZE, [box(10, 10, 20, 20), RED]);
  const after = drawn(SIZE, [box(15, 40, 20, 20), RED], [box(20, 45, 2, 2), GREEN]);
  expect(changedComponents(before, after, { within: box(15, 40, 20, 20), shift: { x: 5, y: 30 } })).toEqual([
    { box: box(20, 45, 2, 2), pixels: 4 },
  ]);
});

test('ignored boxes are left out, also where they overlap', () => {
  const after = drawn(SIZE, [box(0, 0, 40, 10), BLACK]);
  const ignoring = [box(10, 0, 25, 10), box(-5, -5, 20, 20), box(12, 0, 2, 10)];
  expect(changedComponents(blank, after, { ignoring })).toEqual([{ box: box(35, 0, 5, 10), pixels: 50 }]);
});

test('off the grid, a reshaded edge is no change, but a thin line that came or went is', () => {
  const square: [ReturnType<typeof box>, Colour] = [box(10, 10, 20, 20), BLACK];
  const reshaded = drawn(SIZE, square, [box(10, 30, 20, 1), [128, 128, 128]]);
  const lined = drawn(SIZE, square, [box(60, 10, 1, 20), BLACK]);
  const line = [{ box: box(60, 10, 1, 20), pixels: 20 }];
  expect(changedComponents(drawn(SIZE, square), reshaded, { offGrid: true })).toEqual([]);
  expect(changedComponents(drawn(SIZE, square), lined, { offGrid: true })).toEqual(line);
  expect(changedComponents(lined, drawn(SIZE, square), { offGrid: true })).toEqual(line);
});
