import { area, type Box, intersection, padded, type Size } from '../model/geometry.js';
import { boundsOf, CHANNELS, type Pixels } from './pixels.js';

/** Seven rows of five dots for each character of a ref. Drawing them needs no font on this machine. */
const GLYPHS: Record<string, number[]> = {
  e: [0, 0, 14, 17, 31, 16, 14],
  0: [14, 17, 17, 17, 17, 17, 14],
  1: [4, 12, 4, 4, 4, 4, 14],
  2: [14, 17, 1, 2, 4, 8, 31],
  3: [14, 17, 1, 6, 1, 17, 14],
  4: [2, 6, 10, 18, 31, 2, 2],
  5: [31, 16, 30, 1, 1, 17, 14],
  6: [6, 8, 16, 30, 17, 17, 14],
  7: [31, 1, 2, 4, 8, 8, 8],
  8: [14, 17, 17, 14, 17, 17, 14],
  9: [14, 17, 17, 15, 1, 2, 12],
};
const [COLUMNS, ROWS, DOT_PX, PADDING_PX] = [5, 7, 2, 1];
const ADVANCE_PX = COLUMNS * DOT_PX + 1;
const WHITE = Buffer.from([255, 255, 255, 255]);
/** Neighbours differ in colour, which ties each tag to its outline. */
const COLOURS = [
  [190, 0, 90],
  [0, 80, 200],
  [0, 115, 50],
  [160, 70, 0],
  [110, 30, 180],
].map((colour) => Buffer.from([...colour, 255]));

/** A copy of the image with each box, in its whole pixels, outlined and tagged with its ref. */
export function annotated(original: Pixels, marks: readonly { ref: string; box: Box }[]): Pixels {
  const image = { ...original, data: Buffer.from(original.data) };
  const colourOf = (index: number) => COLOURS[index % COLOURS.length] as Buffer;
  for (const [index, { box }] of marks.entries()) outline(image, box, colourOf(index));
  const tags: Box[] = [];
  const boxes = marks.map(({ box }) => box);
  for (const [index, { ref, box }] of marks.entries()) {
    const size = { width: ref.length * ADVANCE_PX + 2 * PADDING_PX + 1, height: ROWS * DOT_PX + 2 * PADDING_PX };
    const tag = placeForTag(box, size, image, tags, boxes);
    tags.push(tag);
    fill(image, tag, colourOf(index));
    write(image, ref, tag.x + PADDING_PX + 1, tag.y + PADDING_PX);
  }
  return image;
}

/** Against the box, where it hides least of the other tags, and then of what is marked. */
function placeForTag(box: Box, size: Size, image: Size, tags: Box[], marked: Box[]): Box {
  const [right, bottom] = [box.x + box.width, box.y + box.height];
  const corners = [
    [box.x, box.y - size.height],
    [box.x - size.width, box.y],
    [right, box.y],
    [box.x, bottom],
    [right - size.width, box.y - size.height],
    [right - size.width, bottom],
    [box.x, box.y],
  ] as const;
  const within = (at: number, room: number) => Math.max(0, Math.min(at, room));
  const hidden = (tag: Box, others: Box[]) =>
    others.reduce((sum, other) => sum + area(intersection(tag, other) ?? { width: 0, height: 0 }), 0);
  return corners
    .map(([x, y]) => ({ x: within(x, image.width - size.width), y: within(y, image.height - size.height), ...size }))
    .map((tag) => ({ tag, cost: area(size) * hidden(tag, tags) + hidden(tag, marked) }))
    .reduce((best, next) => (next.cost < best.cost ? next : best)).tag;
}

function outline(image: Pixels, box: Box, colour: Buffer): void {
  const { x, y, width, height } = intersection(padded(box, 1), boundsOf(image)) ?? box;
  for (const row of [y, y + height - 1]) fill(image, { x, y: row, width, height: 1 }, colour);
  for (const column of [x, x + width - 1]) fill(image, { x: column, y, width: 1, height }, colour);
}

function write(image: Pixels, text: string, left: number, top: number): void {
  for (const [index, character] of [...text].entries())
    for (const [row, dots] of (GLYPHS[character] ?? []).entries())
      for (let column = 0; column < COLUMNS; column++) {
        const at = { x: left + index * ADVANCE_PX + column * DOT_PX, y: top + row * DOT_PX };
        if (dots & (1 << (COLUMNS - 1 - column))) fill(image, { ...at, width: DOT_PX, height: DOT_PX }, WHITE);
      }
}

function fill(image: Pixels, wanted: Box, colour: Buffer): void {
  const box = intersection(wanted, boundsOf(image));
  if (!box) return;
  for (let y = box.y; y < box.y + box.height; y++) {
    const start = (y * image.width + box.x) * CHANNELS;
    image.data.fill(colour, start, start + box.width * CHANNELS);
  }
}
