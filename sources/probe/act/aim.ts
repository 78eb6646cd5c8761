import type { Point } from '../../../model/geometry.js';
import { closest, elementAt, isWithin, renderedParent, tagOf } from '../flat-tree.js';
import type { Aim, Obstacle } from '../protocol.js';
import { areaBox, imageOf } from '../read/image-map.js';
import { contentBoxOf, toBox } from '../screen/layout.js';

/** An element, or some of the text in it. */
export interface Target {
  element: Element;
  texts?: Text[];
}

const SPOTS = [0.5, 0.2, 0.8];
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'];

export class Aimer {
  #disarm: AbortController | undefined;

  constructor(private readonly wordsIn: (element: Element) => string) {}

  aim(target: Target, purpose: 'press' | 'hover'): Aim {
    const { element } = target;
    if (purpose === 'press' && isDisabled(element)) return { status: 'disabled' };
    if (rectsOf(target).length === 0) return { status: 'hidden' };
    const attempt = (): Point | Element | null => firstHit(target, purpose);
    return this.#scrollingIfNeeded(element, attempt, () => rectsOf(target)[0] ?? element.getBoundingClientRect());
  }

  aimThrough(frame: Element, inner: Point): Aim {
    const spot = (): DOMRect => {
      const content = contentBoxOf(frame);
      const scale = frame instanceof HTMLElement ? frame.getBoundingClientRect().width / frame.offsetWidth : 1;
      return new DOMRect(content.x + inner.x * scale, content.y + inner.y * scale, 0, 0);
    };
    const attempt = (): Point | Element | null => {
      const { x, y } = spot();
      const hit = elementAt(x, y);
      return hit === frame ? { x, y } : hit;
    };
    return this.#scrollingIfNeeded(frame, attempt, spot);
  }

  /** The page can change between aiming and pressing, as when hovering opens something over the target. */
  guard(target: Target, onPress: (stoppedBy: Obstacle | undefined) => void): void {
    this.disarm();
    this.#disarm = new AbortController();
    let verdict: 'right' | 'wrong' | undefined;
    const check = (event: Event): void => {
      if (!(event instanceof MouseEvent) || !event.isTrusted) return;
      if (verdict === undefined) {
        const hit = elementAt(event.clientX, event.clientY);
        verdict = !hit || reaches(hit, target.element) ? 'right' : 'wrong';
        onPress(hit && verdict === 'wrong' ? this.#obstacle(hit, target.element) : undefined);
      }
      if (verdict === 'right') return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: this.#disarm.signal });
  }

  disarm(): void {
    this.#disarm?.abort();
  }

  #scrollingIfNeeded(element: Element, attempt: () => Point | Element | null, box: () => DOMRect): Aim {
    let outcome = attempt();
    let scrolled = false;
    // A full-size overlay stays where it is, so scrolling would only disturb the page.
    if (outcome === null || (outcome instanceof Element && !fillsViewport(outcome))) {
      const before = box();
      const drawn = (element instanceof HTMLAreaElement && imageOf(element)) || element;
      drawn.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      const { y, height } = box();
      if (y + height < 0 || y > innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: 'instant' });
      scrolled = box().x !== before.x || box().y !== before.y;
      outcome = attempt();
    }
    if (outcome === null) return { status: 'hidden' };
    // The pointer passes through what is inert, to whatever holds it.
    if (outcome instanceof Element && isWithin(element, outcome) && closest(element, (at) => at.hasAttribute('inert')))
      return { status: 'disabled' };
    if (outcome instanceof Element) return { status: 'covered', by: this.#obstacle(outcome, element) };
    return { status: 'ready', point: outcome, box: toBox(element.getBoundingClientRect()), scrolled };
  }

  /** What is in the way, by the nearest words around it that are not also around the target. */
  #obstacle(hit: Element, target: Element): Obstacle {
    const modal = document.querySelector('dialog:modal');
    const start = modal && !isWithin(target, modal) ? modal : hit;
    for (let at: Element | null = start; at && !isWithin(target, at); at = renderedParent(at)) {
      const text = this.wordsIn(at);
      if (text) return { tag: tagOf(at), text };
    }
    // A bare backdrop has its words in the panel over it.
    const panel = fillsViewport(hit) ? elementAt(innerWidth / 2, innerHeight / 2) : null;
    const top = closest(panel, (element) => isWithin(target, renderedParent(element) ?? element));
    return { tag: tagOf(hit), text: top && !isWithin(target, top) ? this.wordsIn(top) : '' };
  }
}

export function isDisabled(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  return (
    closest(control, (at) => at.matches(':disabled:not(fieldset)')) !== undefined || control.ariaDisabled === 'true'
  );
}

function fillsViewport(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (
    element.matches('dialog:modal') ||
    (width >= innerWidth * 0.9 && height >= innerHeight * 0.9 && getComputedStyle(element).position === 'fixed')
  );
}

function rectsOf({ element, texts }: Target): DOMRect[] {
  if (element instanceof HTMLAreaElement) return [areaBox(element)].filter(({ width }) => width > 0);
  const ofContents = (node: Node): DOMRect[] => {
    const range = new Range();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  };
  const hasArea = ({ width, height }: DOMRect): boolean => width > 0 && height > 0;
  const own = (texts?.length ? texts.flatMap(ofContents) : [...element.getClientRects()]).filter(hasArea);
  return own.length > 0 ? own : ofContents(element).filter(hasArea);
}

/** A point that reaches the target; or else what is in the way; or null when it is out of view. */
export function firstHit(target: Target, purpose: 'press' | 'hover'): Point | Element | null {
  let obstacle: Element | null = null;
  let overInnerControl: Point | undefined;
  for (const rect of rectsOf(target).slice(0, 10)) {
    const left = Math.max(rect.left, 0);
    const top = Math.max(rect.top, 0);
    const width = Math.min(rect.right, innerWidth) - left;
    const height = Math.min(rect.bottom, innerHeight) - top;
    if (width < 1 || height < 1) continue;
    for (const down of SPOTS) {
      for (const across of SPOTS) {
        const point = { x: left + width * across, y: top + height * down };
        const hit = elementAt(point.x, point.y);
        if (purpose === 'hover' && isInsideOutline(hit, target.element)) return point;
        if (!hit || !reaches(hit, target.element)) obstacle ??= hit;
        else if (isInnerControl(hit, target.element)) overInnerControl ??= point;
        else return point;
      }
    }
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
  const control = closest(
    hit,
    (element) => element === target || element.matches('a[href], button, input, select, textarea'),
  );
  return control !== undefined && control !== target && control.getRootNode() === target.getRootNode();
}

/** A drawing's label often lets the pointer through to the shape that it is written on. */
function isLabelOn(shape: Element, label: Element): boolean {
  if (!(label instanceof SVGTextContentElement && shape instanceof SVGGeometryElement)) return false;
  const isBeneath = Boolean(shape.compareDocumentPosition(label) & Node.DOCUMENT_POSITION_FOLLOWING);
  return (
    isBeneath && shape.ownerSVGElement === label.ownerSVGElement && getComputedStyle(label).pointerEvents === 'none'
  );
}

function reaches(hit: Element, target: Element): boolean {
  if (isWithin(hit, target)) return true;
  if (closest(hit, (element) => element instanceof HTMLLabelElement && element.control === target)) return true;
  if (isLabelOn(hit, target)) return true;
  // Slotted text is hit as its host, and what ignores the pointer is worked through its parent.
  if (!isWithin(target, hit) || hit === document.body || hit === document.documentElement) return false;
  const root = target.getRootNode();
  return (root instanceof ShadowRoot && root.host === hit) || getComputedStyle(target).pointerEvents === 'none';
}
