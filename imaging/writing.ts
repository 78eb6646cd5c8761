import type { Box } from '../model/geometry.js';
import type { Pixels } from './pixels.js';
import { brightness } from './similarity.js';

/** How far from the background's brightness a pixel must be to count as ink. */
const INK_CONTRAST = 64;
const MIN_HEIGHT_PX = 6;

function backgroundOf(image: Pixels, box: Box): number {
  const counts = new Array<number>(256).fill(0);
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x; x < box.x + box.width; x++) (counts[brightness(image, x, y)] as number)++;
  }
  return counts.indexOf(Math.max(...counts));
}

function inkTest(image: Pixels, box: Box): (x: number, y: number) => boolean {
  const background = backgroundOf(image, box);
  return (x, y) => Math.abs(brightness(image, x, y) - background) > INK_CONTRAST;
}

/** Counts the ink along each of `lines`, and the unbroken strokes that it makes there. */
function countStrokes(lines: number, length: number, isInk: (line: number, at: number) => boolean) {
  const counts = { ink: 0, strokes: 0, inkedLines: 0 };
  for (let line = 0; line < lines; line++) {
    const strokesSoFar = counts.strokes;
    for (let at = 0, inStroke = false; at < length; at++) {
      const inked = isInk(line, at);
      if (inked) counts.ink++;
      if (inked && !inStroke) counts.strokes++;
      inStroke = inked;
    }
    if (counts.strokes > strokesSoFar) counts.inkedLines++;
  }
  return counts;
}

/** Whether a part of an image is made of many short strokes on a plain ground, as writing is and a chart is not. */
export function looksLikeWriting(image: Pixels, box: Box): boolean {
  const isInk = inkTest(image, box);
  const across = countStrokes(box.height, box.width, (row, column) => isInk(box.x + column, box.y + row));
  const down = countStrokes(box.width, box.height, (column, row) => isInk(box.x + column, box.y + row));
  const { ink, inkedLines: height } = across;
  if (height < MIN_HEIGHT_PX) return false;
  const inkShare = ink / (height * down.inkedLines);
  const areShort = ink / across.strokes <= Math.max(3, height / 3) && ink / down.strokes <= height * 0.45;
  return areShort && inkShare >= 0.08 && inkShare <= 0.6 && across.strokes / height >= 2;
}

/** Widens a box to the ends of the line of writing that it is part of, since OCR cannot read one digit alone. */
export function wholeLine(image: Pixels, box: Box, limits: Box): Box {
  const isInk = inkTest(image, box);
  const widestSpace = Math.min(box.height, 32);
  const hasInk = (x: number) => Array.from({ length: box.height }, (_, row) => isInk(x, box.y + row)).includes(true);
  const endFrom = (start: number, step: number) => {
    let end = start;
    for (let x = start + step; x >= limits.x && x < limits.x + limits.width; x += step) {
      if (Math.abs(x - end) > widestSpace) break;
      if (hasInk(x)) end = x;
    }
    return end;
  };
  const x = endFrom(box.x, -1);
  return { ...box, x, width: endFrom(box.x + box.width - 1, 1) + 1 - x };
}
