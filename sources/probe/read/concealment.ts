// Ways in which a box that is laid out is not drawn at all.
import { renderedParent } from '../flat-tree.js';

const NO_SHAPE = /^(circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/;
const INSET = /^inset\(((?:-?[\d.]+(?:px|%) ?){1,4})(?:\)|round)/;

export function isScaledAway(element: Element, { width, height }: DOMRect): boolean {
  const isEmpty = width === 0 || height === 0;
  return isEmpty && element instanceof HTMLElement && element.offsetWidth > 1 && element.offsetHeight > 1;
}

export function isCutByPath({ clipPath }: CSSStyleDeclaration, { width, height }: DOMRect): boolean {
  if (clipPath === 'none') return false;
  const [top, right = top, bottom = top, left = right] = INSET.exec(clipPath)?.[1]?.trim().split(' ') ?? [];
  if (top === undefined) return NO_SHAPE.test(clipPath);
  const pixels = (length = '', whole: number): number =>
    Number.parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
  return pixels(top, height) + pixels(bottom, height) >= height || pixels(left, width) + pixels(right, width) >= width;
}

/** The `clip` property, which only an element that is out of the flow obeys. */
export function isCutByRect({ clip }: CSSStyleDeclaration): boolean {
  const edges = /^rect\((.+)\)$/.exec(clip)?.[1]?.split(',').map(Number.parseFloat);
  if (!edges) return false;
  const [top = 0, right = 0, bottom = 0, left = 0] = edges;
  return right - left <= 1 || bottom - top <= 1;
}

/** The far side of a card that flips. */
export function facesAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility !== 'hidden') return false;
  let turn = new DOMMatrix(style.transform);
  for (let outer = renderedParent(element); outer; outer = renderedParent(outer)) {
    const { transformStyle, transform } = getComputedStyle(outer);
    if (transformStyle !== 'preserve-3d') break;
    turn = new DOMMatrix(transform).multiply(turn);
  }
  return turn.inverse().m33 < 0;
}
