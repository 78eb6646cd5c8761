import { plainBoxOf } from './plain-box.js';
import { svgFigureOf } from './svg-shape.js';

/** What an element looks like, if it is simple enough for a few words to be right. */
export interface Figure {
  /** `red circle` */
  appearance: string;
  /** Its size and place in a scene. */
  place?: string;
  /** The role that it has if it is worth telling although it is no control. */
  role?: 'shape' | 'dot' | 'swatch';
}

export function figureOf(element: Element, style: CSSStyleDeclaration, inScene: boolean): Figure | undefined {
  return element instanceof SVGElement ? svgFigureOf(element, style, inScene) : plainBoxOf(element, style);
}
