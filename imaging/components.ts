import { type Box, type Size, union } from '../model/geometry.js';

/** Changed pixels that belong together: their bounds, and how many they are. */
export interface Component {
  box: Box;
  pixels: number;
}

/**
 * Collects changed pixels in square cells, and labels the cells. With cells of one pixel that is plain 8-connected
 * labelling. Larger cells also join pixels that are less than two cells apart, and bound the work for a busy frame.
 */
export class ChangeGrid {
  readonly #cellSize: number;
  readonly #columns: number;
  readonly #cells = new Map<number, Component>();

  constructor(image: Size, cellSize: number) {
    this.#cellSize = cellSize;
    // The spare column keeps the end of one row from neighbouring the start of the next.
    this.#columns = Math.ceil(image.width / cellSize) + 1;
  }

  /** Adds the pixels of row `y` from `start` up to, but not including, `end`. Rows must come from the top down. */
  addRun(y: number, start: number, end: number): void {
    const rowKey = Math.floor(y / this.#cellSize) * this.#columns;
    for (let x = start; x < end; ) {
      const column = Math.floor(x / this.#cellSize);
      const stop = Math.min(end, (column + 1) * this.#cellSize);
      const cell = this.#cells.get(rowKey + column);
      if (cell) extend(cell, y, x, stop);
      else this.#cells.set(rowKey + column, { box: { x, y, width: stop - x, height: 1 }, pixels: stop - x });
      x = stop;
    }
  }

  /** Empties the grid into its connected components. */
  takeComponents(): Component[] {
    const components: Component[] = [];
    for (const [key, cell] of this.#cells) components.push(this.#takeConnected(key, cell));
    return components;
  }

  #takeConnected(firstKey: number, first: Component): Component {
    const row = this.#columns;
    const neighbours = [-row - 1, -row, -row + 1, -1, 1, row - 1, row, row + 1];
    const open = [firstKey];
    let component = first;
    this.#cells.delete(firstKey);
    for (let key = open.pop(); key !== undefined; key = open.pop()) {
      for (const step of neighbours) {
        const cell = this.#cells.get(key + step);
        if (!cell) continue;
        this.#cells.delete(key + step);
        component = joined(component, cell);
        open.push(key + step);
      }
    }
    return component;
  }
}

function extend(cell: Component, y: number, start: number, end: number): void {
  const { box } = cell;
  const right = Math.max(box.x + box.width, end);
  box.x = Math.min(box.x, start);
  box.width = right - box.x;
  box.height = y + 1 - box.y;
  cell.pixels += end - start;
}

function joined(a: Component, b: Component): Component {
  return { box: union(a.box, b.box), pixels: a.pixels + b.pixels };
}

/** Whether fewer than `gap` pixels lie between two boxes, both across and down. */
export function areNear(a: Box, b: Box, gap: number): boolean {
  return (
    a.x - (b.x + b.width) < gap &&
    b.x - (a.x + a.width) < gap &&
    a.y - (b.y + b.height) < gap &&
    b.y - (a.y + a.height) < gap
  );
}

/** Joins components until no two are near each other. The result is in reading order. */
export function mergeNearby(components: readonly Component[], gap: number): Component[] {
  const apart: Component[] = [];
  for (let growing of components) {
    for (;;) {
      const near = apart.findIndex(({ box }) => areNear(box, growing.box, gap));
      if (near < 0) break;
      growing = apart.splice(near, 1).reduce(joined, growing);
    }
    apart.push(growing);
  }
  return apart.sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
}
