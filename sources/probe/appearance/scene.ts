// A scene is an SVG of so few and such simple shapes that a list of them says all that it shows.
import { boxOf } from '../read/reach.js';

const MAX_SHAPES = 40;
const MAX_PARTS = 300;
/** Anything smaller is an icon, a badge or a logo. */
const MIN_SIZE_PX = { long: 100, short: 48 };
const SHAPES = new Set(['circle', 'ellipse', 'rect', 'polygon', 'line', 'text']);
const HOLDERS = new Set(['g', 'a', 'title', 'desc', 'tspan', 'style']);
const SPOKEN_FOR = '[aria-hidden=true], [role=img], [role=presentation], [role=none]';

/** Which shapes of an SVG are told: all of a scene's, or else those with a label, unless it is crowded. */
export type Drawing = 'scene' | 'labelled' | undefined;

export function drawingOf(element: SVGSVGElement): Drawing {
  const { width, height } = boxOf(element);
  if (Math.max(width, height) < MIN_SIZE_PX.long || Math.min(width, height) < MIN_SIZE_PX.short) return undefined;
  if (element.matches(SPOKEN_FOR)) return undefined;
  const parts = element.getElementsByTagName('*');
  if (parts.item(MAX_PARTS)) return undefined;
  return isScene([...parts]) ? 'scene' : 'labelled';
}

function isScene(parts: Element[]): boolean {
  let shapes = 0;
  for (const { localName } of parts) {
    if (SHAPES.has(localName)) shapes++;
    else if (!HOLDERS.has(localName)) return false;
  }
  return shapes > 1 && shapes <= MAX_SHAPES && parts.every(isDrawnWhole);
}

/** A ring with dashes is a gauge or a pie chart, and what is animated has no one place. */
function isDrawnWhole(part: Element): boolean {
  const style = getComputedStyle(part);
  const isArc = part.localName === 'circle' && style.strokeDasharray !== 'none';
  return !isArc && [style.clipPath, style.maskImage, style.animationName].every((value) => value === 'none');
}

/** Whether a shape is told in its own right, as a part of a scene or for its label. */
export function isTellingShape(element: SVGElement, drawing: Drawing): boolean {
  if (!drawing || !(element instanceof SVGGeometryElement)) return false;
  return drawing === 'scene' || labelOfShape(element) !== '';
}

export function labelOfShape(element: Element): string {
  const title = element.firstElementChild && [...element.children].find(({ localName }) => localName === 'title');
  return (element.getAttribute('aria-label') ?? title?.textContent ?? '').trim();
}

/** Places in a scene do not change as the page scrolls, so they are not those that an action's `point` takes. */
export function frameOfScene(scene: Element): string {
  const { width, height } = boxOf(scene);
  return `${Math.round(width)}x${Math.round(height)}, centres from its top left`;
}
