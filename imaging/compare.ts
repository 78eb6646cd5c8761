import { type Box, intersection, type Point, type Size } from '../model/geometry.js';
import { ChangeGrid, type Component, mergeNearby } from './components.js';
import { boundsOf, CHANNELS, type Pixels } from './pixels.js';

/** Chrome paints the same gradient or edge a few levels apart from one frame to the next. */
const RASTER_TOLERANCE = 4;
/** Changes with fewer pixels than this between them are one region. */
const MERGE_GAP = 16;
/** The largest cell that never joins what `MERGE_GAP` would keep apart. */
const CELL_SIZE = MERGE_GAP / 2;

/** Boxes and distances are in whole image pixels. */
export interface CompareOptions {
  /** The part of `after` to look at. Default all of it. */
  within?: Box;
  /** How far the content has moved since `before`. */
  shift?: Point;
  /** Parts of `after` to leave out. */
  ignoring?: readonly Box[];
  /** The largest difference in any one channel that is not a change. */
  tolerance?: number;
  /** The content may lie a fraction of a pixel off, so a colour between those of a pixel's neighbours is no change. */
  offGrid?: boolean;
}

/**
 * Where `after` differs from `before`, with nearby changes merged. Channels are compared one by one, so that red and an
 * equally bright green differ. A pixel that `before` does not have counts as changed.
 */
export function changedComponents(before: Pixels, after: Pixels, options: CompareOptions = {}): Component[] {
  const { shift = { x: 0, y: 0 }, ignoring = [], tolerance = RASTER_TOLERANCE, offGrid = false } = options;
  const area = intersection(options.within ?? boundsOf(after), boundsOf(after));
  if (!area) return [];
  const grid = new ChangeGrid(after, CELL_SIZE);
  const holes = ignoring.filter((box) => intersection(box, area)).sort((a, b) => a.x - b.x);
  const scan = { before, after, oldWords: wordsOf(before), newWords: wordsOf(after), shift, tolerance, offGrid, grid };
  const right = area.x + area.width;
  for (let y = area.y; y < area.y + area.height; y++) {
    if (isSameSpan(scan, y, area.x, right)) continue;
    let x = area.x;
    for (const hole of holes) {
      if (y < hole.y || y >= hole.y + hole.height) continue;
      if (hole.x > x) scanSpan(scan, y, x, hole.x);
      x = Math.max(x, hole.x + hole.width);
    }
    if (x < right) scanSpan(scan, y, x, right);
  }
  return mergeNearby(grid.takeComponents(), MERGE_GAP);
}

/** The boxes of `changedComponents`, in the pixels of `after`. */
export function changedBoxes(before: Pixels, after: Pixels): Box[] {
  return changedComponents(before, after).map(({ box }) => box);
}

/** The same, for a comparison that was made elsewhere. `runs` are triples of row, start and end, from the top down. */
export function boxesOfRuns(image: Size, runs: Uint16Array): Box[] {
  const grid = new ChangeGrid(image, CELL_SIZE);
  for (let at = 0; at < runs.length; at += 3) grid.addRun(runs[at] ?? 0, runs[at + 1] ?? 0, runs[at + 2] ?? 0);
  return mergeNearby(grid.takeComponents(), MERGE_GAP).map(({ box }) => box);
}

interface Scan {
  before: Pixels;
  after: Pixels;
  oldWords: Int32Array;
  newWords: Int32Array;
  shift: Point;
  tolerance: number;
  offGrid: boolean;
  grid: ChangeGrid;
}

/** Most rows are untouched, and a native comparison says so far sooner than a loop. */
function isSameSpan({ before, after, shift }: Scan, y: number, start: number, end: number): boolean {
  const oldY = y - shift.y;
  if (oldY < 0 || oldY >= before.height || start - shift.x < 0 || end - shift.x > before.width) return false;
  const from = (oldY * before.width + start - shift.x) * CHANNELS;
  const to = (y * after.width + start) * CHANNELS;
  const length = (end - start) * CHANNELS;
  return after.data.compare(before.data, from, from + length, to, to + length) === 0;
}

function scanSpan(scan: Scan, y: number, start: number, end: number): void {
  const { before, shift, grid } = scan;
  const first = Math.max(start, shift.x);
  const last = Math.min(end, before.width + shift.x);
  if (y < shift.y || y >= before.height + shift.y || first >= last) {
    grid.addRun(y, start, end);
    return;
  }
  grid.addRun(y, start, first);
  scanSharedSpan(scan, y, first, last);
  grid.addRun(y, last, end);
}

function scanSharedSpan(scan: Scan, y: number, start: number, end: number): void {
  const { oldWords, newWords, tolerance, offGrid, grid } = scan;
  const oldRow = (y - scan.shift.y) * scan.before.width - scan.shift.x;
  const newRow = y * scan.after.width;
  let runStart = start;
  for (let x = start; x < end; x++) {
    const old = oldWords[oldRow + x] as number;
    const now = newWords[newRow + x] as number;
    const differs = old !== now && exceeds(old, now, tolerance);
    if (differs && !(offGrid && isReshaded(scan, (oldRow + x) * CHANNELS, (newRow + x) * CHANNELS))) continue;
    if (runStart < x) grid.addRun(y, runStart, x);
    runStart = x + 1;
  }
  grid.addRun(y, runStart, end);
}

/** One number a pixel, so that equal pixels take one comparison. */
function wordsOf({ data }: Pixels): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, data.length / CHANNELS);
}

function exceeds(a: number, b: number, tolerance: number): boolean {
  return (
    Math.abs((a & 255) - (b & 255)) > tolerance ||
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) > tolerance ||
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)) > tolerance ||
    Math.abs((a >>> 24) - (b >>> 24)) > tolerance
  );
}

/** Tested both ways round, or a thin line that came or went would pass. `from` and `to` are offsets in the data. */
function isReshaded({ before, after, tolerance }: Scan, from: number, to: number): boolean {
  const liesAmong = (level: number, { data, width }: Pixels, centre: number) => {
    let [least, most] = [255, 0];
    for (let row = -1; row <= 1; row++) {
      for (let column = -1; column <= 1; column++) {
        const neighbour = data[centre + (row * width + column) * CHANNELS] ?? level;
        least = Math.min(least, neighbour);
        most = Math.max(most, neighbour);
      }
    }
    return level >= least - tolerance && level <= most + tolerance;
  };
  return [0, 1, 2].every(
    (channel) =>
      liesAmong(after.data[to + channel] as number, before, from + channel) &&
      liesAmong(before.data[from + channel] as number, after, to + channel),
  );
}
