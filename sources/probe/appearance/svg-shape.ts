import { boxOf } from '../read/reach.js';
import type { Figure } from './figure.js';
import { isAboutEqual } from './measure.js';
import { seenColour } from './seen-colour.js';

const POLYGONS = new Map([
  [3, 'triangle'],
  [5, 'pentagon'],
  [6, 'hexagon'],
  [8, 'octagon'],
]);
const MAX_CORNERS = 9;

export function svgFigureOf(element: SVGElement, style: CSSStyleDeclaration, inScene: boolean): Figure | undefined {
  const isText = inScene && element instanceof SVGTextElement;
  if (!isText && !(element instanceof SVGGeometryElement)) return undefined;
  const isLine = element instanceof SVGLineElement;
  const isHollow = isLine || style.fill === 'none' || style.fillOpacity === '0' || /^rgba.*, 0\)$/.test(style.fill);
  if (isHollow && (style.stroke === 'none' || Number.parseFloat(style.strokeWidth) === 0)) return undefined;
  const colour = isHollow
    ? seenColour(element, style.stroke, Number(style.strokeOpacity))
    : seenColour(element, style.fill, Number(style.fillOpacity));
  if (element instanceof SVGTextElement) {
    // Its spans may have colours of their own.
    const isEven = [...element.children].every((span) => getComputedStyle(span).fill === style.fill);
    const size = Number.parseFloat(style.fontSize) * scaleOf(element);
    return { appearance: isEven ? colour : '', place: `${Math.round(size)}px at ${centreOf(element)}` };
  }
  if (!(element instanceof SVGGeometryElement)) return undefined;
  const isWhole = style.clipPath === 'none' && style.maskImage === 'none' && style.strokeDasharray === 'none';
  const shape = isLine ? 'line' : isWhole ? shapeOf(element, style) : '';
  const appearance = [colour, shape, isHollow && !isLine && 'outline'].filter(Boolean).join(' ');
  if (!inScene) return { appearance };
  return { appearance, place: placeOf(element), role: 'shape' };
}

function scaleOf(element: SVGGraphicsElement): number {
  const { c = 0, d = 1 } = element.getScreenCTM() ?? {};
  return Math.hypot(c, d);
}

function shapeOf(element: SVGGeometryElement, style: CSSStyleDeclaration): string {
  if (element instanceof SVGPolygonElement) return polygonName(element.points);
  if (!/^(rect|circle|ellipse)$/.test(element.localName)) return '';
  const { a = 1, b = 0, c = 0, d = 1 } = element.getScreenCTM() ?? {};
  const isSkewed = Math.abs(a * c + b * d) > 0.01 * Math.hypot(a, b) * Math.hypot(c, d);
  if (isSkewed) return '';
  const { width, height } = element.getBBox();
  const isEven = isAboutEqual(width * Math.hypot(a, b), height * Math.hypot(c, d));
  if (element.localName !== 'rect') return isEven ? 'circle' : 'ellipse';
  const radius = style.rx === 'auto' ? style.ry : style.rx;
  const roundness = Number.parseFloat(radius) / (radius.endsWith('%') ? 1 : width);
  if (!isEven) return 'rectangle';
  if (roundness > 0.3) return roundness >= 0.45 && radius.endsWith('px') ? 'circle' : '';
  return Math.abs(a) > 0.1 && isAboutEqual(Math.abs(a), Math.abs(b)) ? 'diamond' : 'square';
}

/** By its corners: a point that is repeated or that lies on a side is none. */
function polygonName(list: SVGPointList): string {
  if (list.length > MAX_CORNERS) return 'polygon';
  const points = [...list].filter(({ x, y }, at, all) => x !== all.at(at - 1)?.x || y !== all.at(at - 1)?.y);
  const turns = points.flatMap(({ x, y }, at) => {
    const [last, next] = [points.at(at - 1), points[(at + 1) % points.length]] as [DOMPoint, DOMPoint];
    const [from, to] = [Math.atan2(y - last.y, x - last.x), Math.atan2(next.y - y, next.x - x)];
    const turn = Math.atan2(Math.sin(to - from), Math.cos(to - from));
    return Math.abs(turn) < 0.01 ? [] : turn;
  });
  // An arrow bends inward, and a star goes round twice.
  const isConvex = Math.abs(turns.reduce((sum, turn) => sum + Math.abs(turn), 0) - 2 * Math.PI) < 0.1;
  return (isConvex && POLYGONS.get(turns.length)) || 'polygon';
}

function placeOf(element: SVGGeometryElement): string {
  if (element instanceof SVGLineElement) {
    const end = (x: SVGAnimatedLength, y: SVGAnimatedLength): string =>
      inScene(element, new DOMPoint(x.baseVal.value, y.baseVal.value).matrixTransform(element.getScreenCTM() ?? {}));
    return `from ${end(element.x1, element.y1)} to ${end(element.x2, element.y2)}`;
  }
  const { width, height } = boxOf(element);
  return `${Math.round(width)}x${Math.round(height)} at ${centreOf(element)}`;
}

function centreOf(element: SVGElement): string {
  const { x, y, width, height } = boxOf(element);
  return inScene(element, { x: x + width / 2, y: y + height / 2 });
}

function inScene(element: SVGElement, { x, y }: { x: number; y: number }): string {
  const origin = boxOf(element.ownerSVGElement ?? element);
  // Scrolling must not tip a half pixel one way and then the other.
  const whole = (value: number): number => Math.round(value + 0.01);
  return `${whole(x - origin.x)},${whole(y - origin.y)}`;
}
