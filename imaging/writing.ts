import type { Box } from '../model/geometry.js';
import type { Pixels } from './pixels.js';
import { brightness } from './similarity.js';

/** How far from the background's brightness a pixel must be to count as ink. */
const INK_CONTRAST = 64;
const LEAST_HEIGHT = 6;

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

/** Whether a part of an image is made of many thin strokes on a plain ground, as writing is and bars or lines are not. */
export function looksLikeWriting(image: Pixels, box: Box): boolean {
  const isInk = inkTest(image, box);
  let ink = 0;
  let strokes = 0;
  let inkedRows = 0;
  for (let y = box.y; y < box.y + box.height; y++) {
    const strokesAbove = strokes;
    for (let x = box.x, inStroke = false; x < box.x + box.width; x++) {
      const inked = isInk(x, y);
      if (inked) ink++;
      if (inked && !inStroke) strokes++;
      inStroke = inked;
    }
    if (strokes > strokesAbove) inkedRows++;
  }
  if (inkedRows < LEAST_HEIGHT) return false;
  const inkShare = ink / (inkedRows * box.width);
  const isThin = ink / strokes <= Math.max(3, inkedRows / 3);
  return isThin && inkShare >= 0.08 && inkShare <= 0.55 && strokes / inkedRows >= 1.5;
}

/** Widens a box to the ends of the line of writing that it is part of, since one changed digit reads as nothing. */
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
