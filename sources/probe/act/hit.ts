// Where the pointer reaches an element.
import type { Point } from '../../../model/geometry.js';
import { closest, elementAt, isWithin, renderedParent } from '../flat-tree.js';
import { areaBox } from '../read/image-map.js';

/** An element, or some of the text in it. */
export interface Target {
  element: Element;
  texts?: Text[];
}

const SPOTS = [0.5, 0.2, 0.8];
/** For a ring, an L, or what is nearly covered. */
const FINE_SPOTS = Array.from({ length: 12 }, (_, index) => 0.02 + (index * 0.96) / 11);
const OUTLINE_SPOTS = 24;
const CONTROLS = 'a[href], button, input, select, textarea';
const TEXT_BLOCKS = 'td, th, [role=cell], [role=gridcell], h1, h2, h3, h4, h5, h6';
const SKINNED = 'input:is([type=checkbox], [type=radio], [type=file])';
/** A switch's track is a few times as wide as the checkbox under it. */
const MAX_SKIN_PX = 60;

export function rectsOf({ element, texts }: Target): DOMRect[] {
  if (element instanceof HTMLAreaElement) return [areaBox(element)].filter(({ width }) => width > 0);
  const ofContents = (node: Node): DOMRect[] => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const hasArea = ({ width, height }: DOMRect): boolean =>
    element instanceof SVGGeometryElement ? width + height > 0 : width > 0 && height > 0;
  const own = (texts?.length ? texts.flatMap(ofContents) : [...element.getClientRects()]).filter(hasArea);
  return own.length > 0 ? own : [...ofContents(element), ...(frameOf(element)?.getClientRects() ?? [])].filter(hasArea);
}

/** An empty link has no size. The clickable box that holds nothing else is what a person sees of it. */
function frameOf(element: Element): Element | undefined {
  const { parentElement: parent } = element;
  if (!parent || parent.childElementCount > 1 || element.childElementCount > 0 || parent.textContent?.trim())
    return undefined;
  const [box] = element.getClientRects();
  return box && box.width * box.height === 0 && getComputedStyle(parent).cursor === 'pointer' ? parent : undefined;
}

/** A person clicks the words of a cell or a heading. They may be all that listens, and need not be in its middle. */
function wordsOf({ element, texts }: Target): DOMRect[] {
  if (texts?.length || !element.matches(TEXT_BLOCKS)) return [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const words: Text[] = [];
  while (words.length < 2 && walker.nextNode())
    if (/\S/.test((walker.currentNode as Text).data)) words.push(walker.currentNode as Text);
  return words.length === 1 ? rectsOf({ element, texts: words }) : [];
}

/** A styled checkbox may be left anywhere, as under its neighbour. Its label does as well. */
function labelRectsOf({ element }: Target): DOMRect[] {
  if (!(element instanceof HTMLInputElement) || !element.matches(SKINNED)) return [];
  return [...(element.labels ?? [])].flatMap((label) => rectsOf({ element: label }));
}

/** The places to try, the likeliest first. */
function* spotsOn(target: Target, purpose: 'press' | 'hover', isThorough: boolean): Generator<Point> {
  const own = rectsOf(target).slice(0, 10);
  const rects = purpose === 'press' ? [...wordsOf(target).slice(0, 2), ...own, ...labelRectsOf(target)] : own;
  for (const spots of isThorough ? [SPOTS, FINE_SPOTS] : [SPOTS]) {
    for (const rect of spots === SPOTS ? rects : own.slice(0, 2)) {
      const left = Math.max(rect.left, 0);
      const top = Math.max(rect.top, 0);
      const width = Math.min(rect.right, innerWidth) - left;
      const height = Math.min(rect.bottom, innerHeight) - top;
      if (width < 1 || height < 1) continue;
      for (const down of spots) for (const across of spots) yield { x: left + width * across, y: top + height * down };
    }
  }
  const { element } = target;
  if (!isThorough || !(element instanceof SVGGeometryElement)) return;
  // A thin line slips through any grid.
  for (let spot = 0.5; spot < OUTLINE_SPOTS; spot++) {
    const onLine = element.getPointAtLength((element.getTotalLength() * spot) / OUTLINE_SPOTS);
    const { x, y } = onLine.matrixTransform(element.getScreenCTM() ?? undefined);
    yield { x, y };
  }
}

/** A point that reaches the target; or else what is in the way; or null when it is out of view. */
export function firstHit(target: Target, purpose: 'press' | 'hover', isThorough = false): Point | Element | null {
  let obstacle: Element | null = null;
  let overInnerControl: Point | undefined;
  for (const point of spotsOn(target, purpose, isThorough)) {
    const hit = elementAt(point.x, point.y);
    if (purpose === 'hover' && isInsideOutline(hit, target.element)) return point;
    if (!hit || !reaches(hit, target)) obstacle ??= hit;
    else if (isInnerControl(hit, target.element)) overInnerControl ??= point;
    else return point;
  }
  return overInnerControl ?? obstacle;
}

/** The pointer passes through a shape with no fill, yet its inside is where a thing is dropped into it. */
function isInsideOutline(hit: Element | null, target: Element): boolean {
  if (!(target instanceof SVGElement) || !target.matches('rect, circle, ellipse')) return false;
  return (
    hit instanceof SVGElement &&
    getComputedStyle(target).fill === 'none' &&
    isWithin(hit, target.ownerSVGElement ?? target)
  );
}

/** A click on a card must not land on the card's own Delete button, if there is any other place. */
function isInnerControl(hit: Element, target: Element): boolean {
  const control = closest(hit, (element) => element === target || element.matches(CONTROLS));
  return control !== undefined && control !== target && control.getRootNode() === target.getRootNode();
}

export function reaches(hit: Element, { element: target, texts }: Target): boolean {
  if (isWithin(hit, target) || isSkin(hit, target) || actsFor(hit, texts?.[0]?.parentElement ?? target)) return true;
  if (hit === frameOf(target)) return true;
  if (closest(hit, (element) => element instanceof HTMLLabelElement && element.control === target)) return true;
  // Slotted text is hit as its host, and what ignores the pointer is worked through its parent.
  if (!isWithin(target, hit) || hit === document.body || hit === document.documentElement) return false;
  const root = target.getRootNode();
  return (root instanceof ShadowRoot && root.host === hit) || getComputedStyle(target).pointerEvents === 'none';
}

/** The element's parent or grandparent holds the other too. */
function isNeighbour(other: Element, element: Element): boolean {
  const parent = renderedParent(element);
  return [parent, parent && renderedParent(parent)].some((at) => at && at !== document.body && isWithin(other, at));
}

/** The floating box that `hit` is in, and the target is not. */
export function hangingOver(target: Element, hit: Element): Element | undefined {
  const box = closest(hit, (it) => isWithin(target, it) || /absolute|fixed/.test(getComputedStyle(it).position));
  return box && !isWithin(target, box) ? box : undefined;
}

/** The drawing that lies over a real checkbox, and takes its clicks. */
function isSkin(hit: Element, target: Element): boolean {
  if (!target.matches(SKINNED) || !isNeighbour(hit, target) || hit.closest(`${CONTROLS}, label`)) return false;
  // A word in a list that hangs over the box is small too, but what it is part of is not.
  const [skin, own] = [(hangingOver(target, hit) ?? hit).getBoundingClientRect(), target.getBoundingClientRect()];
  return skin.width <= own.width + MAX_SKIN_PX && skin.height <= own.height + MAX_SKIN_PX / 2;
}

/** Plain words are clicked through to the shape behind them, or to a link that is stretched over their card. */
function actsFor(hit: Element, words: Element): boolean {
  if (words.closest(`${CONTROLS}, [role=button], [inert]`)) return false;
  const card = hit instanceof HTMLAnchorElement && getComputedStyle(hit).position === 'static' && hit.offsetParent;
  if (card && card !== document.body && isWithin(words, card) && getComputedStyle(card).position !== 'static')
    return true;
  const isBehind = Boolean(hit.compareDocumentPosition(words) & Node.DOCUMENT_POSITION_FOLLOWING);
  const isNear = words instanceof SVGElement ? hit instanceof SVGElement : isNeighbour(hit, words);
  return isBehind && isNear && !isWithin(words, hit) && getComputedStyle(words).pointerEvents === 'none';
}
