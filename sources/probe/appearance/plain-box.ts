// An empty element that shows only its background: a swatch, a seat, a status dot.
import { renderedParent, shadowRootOf } from '../flat-tree.js';
import { TRANSPARENT } from '../read/legibility.js';
import { boxOf } from '../read/reach.js';
import type { Figure } from './figure.js';
import { isAboutEqual } from './measure.js';
import { seenColour } from './seen-colour.js';

/** Others draw something of their own, or are no box. */
const PLAIN_TAGS = new Set(['div', 'span', 'i', 'b', 'em', 'a', 'li', 'td', 'button', 'label']);
const MIN_SIDE_PX = 6;
const MAX_MARK_PX = 20;
const MAX_WORDS_AWAY = 2;

export function plainBoxOf(element: Element, style: CSSStyleDeclaration): Figure | undefined {
  if (element.firstElementChild || !PLAIN_TAGS.has(element.localName)) return undefined;
  if (/\S/.test(element.textContent ?? '')) return undefined;
  const { backgroundColor } = style;
  if (backgroundColor === TRANSPARENT) return undefined;
  const { width, height } = boxOf(element);
  if (Math.min(width, height) < MIN_SIDE_PX || shadowRootOf(element) || !showsOnlyBackground(style)) return undefined;
  if (drawsToggle(element)) return undefined;
  const colour = seenColour(element, backgroundColor);
  if (!colour) return undefined;
  const shape = shapeOf(style, width, height);
  const isMark = Math.max(width, height) <= MAX_MARK_PX && standsByWords(element);
  const role = !isMark ? undefined : shape === 'circle' ? 'dot' : shape === 'square' ? 'swatch' : undefined;
  return { appearance: shape ? `${colour} ${shape}` : colour, role };
}

/** It is the box of a checkbox or radio whose own is hidden, and that says its state. */
function drawsToggle({ previousElementSibling: input }: Element): boolean {
  if (!(input instanceof HTMLInputElement) || !/^(?:checkbox|radio)$/.test(input.type)) return false;
  const { width } = boxOf(input);
  return width > 0 && (width <= 1 || getComputedStyle(input).opacity === '0');
}

/** An icon is often a background that is cut to shape. What is animated has no one colour. */
function showsOnlyBackground(style: CSSStyleDeclaration): boolean {
  return (
    [style.backgroundImage, style.maskImage, style.clipPath].every((value) => value === 'none') &&
    style.content === 'normal' &&
    style.backgroundClip !== 'text' &&
    !style.animationIterationCount.includes('infinite')
  );
}

function shapeOf(style: CSSStyleDeclaration, width: number, height: number): string {
  const isTurned = style.rotate !== 'none' || !/^(none|matrix\([^,]+, 0, 0,)/.test(style.transform);
  // A shorthand costs ten times as much to read.
  const radius = style.borderTopLeftRadius;
  const others = [style.borderTopRightRadius, style.borderBottomRightRadius, style.borderBottomLeftRadius];
  if (others.some((other) => other !== radius)) return '';
  if (isTurned || radius.includes(' ') || !isAboutEqual(width, height)) return '';
  const roundness = Number.parseFloat(radius) / (radius.endsWith('%') ? 100 : width);
  return roundness >= 0.45 ? 'circle' : roundness <= 0.3 ? 'square' : '';
}

/** A mark says something of the words or the cell that it is in. Several in a row are an ornament, or a spinner. */
function standsByWords(element: Element): boolean {
  const isTwin = (other: Element | null): boolean =>
    other?.localName === element.localName && !other.hasChildNodes() && boxOf(other).width === boxOf(element).width;
  const isApart = (between: Node | null): boolean => between instanceof Text && /\S/.test(between.data);
  if (isTwin(element.previousElementSibling) && !isApart(element.previousSibling)) return false;
  if (isTwin(element.nextElementSibling) && !isApart(element.nextSibling)) return false;
  let around = renderedParent(element);
  for (let level = 0; around && level < MAX_WORDS_AWAY; level++, around = renderedParent(around)) {
    if (around.localName === 'td') return true;
    // More than a few lines are not what it marks.
    if (boxOf(around).height > 5 * MAX_MARK_PX) return false;
    if (/\S/.test(around.textContent ?? '')) return true;
    if (around.childElementCount > 1 || boxOf(around).width > 2 * MAX_MARK_PX) return false;
  }
  return false;
}
