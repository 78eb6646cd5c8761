import type { Point } from '../../../model/geometry.js';
import { closest, elementAt, focusedElement, isWithin, renderedParent, tagOf } from '../flat-tree.js';
import type { Aim, Obstacle, PressOutcome } from '../protocol.js';
import { imageOf } from '../read/image-map.js';
import { contentBoxOf, toBox } from '../screen/layout.js';
import { firstHit, hangingOver, reaches, rectsOf, type Target } from './hit.js';

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'auxclick',
  'contextmenu',
];

/** What the browser acts on by itself when it is clicked. Pages cancel other clicks by habit, to no effect. */
const HAS_DEFAULT = `input:is([type=checkbox], [type=radio], [type=file]), label[for], label:has(input), summary,
  a[href]:not([href^='#'], [href^='javascript:']), form :is(button:not([type=button]), input[type=submit])`;

const MAX_LIST_GAP_PX = 24;
const MAX_MOVE_MS = 100;

function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}

export class Aimer {
  #disarm: AbortController | undefined;
  #moved: Promise<unknown> = Promise.resolve();

  constructor(private readonly wordsIn: (element: Element) => string) {}

  aim(target: Target, purpose: 'press' | 'hover'): Aim {
    const { element } = target;
    if (purpose === 'press' && isDisabled(element)) return { status: 'disabled' };
    if (rectsOf(target).length === 0) return { status: 'hidden' };
    const attempt = (isThorough: boolean): Point | Element | null => firstHit(target, purpose, isThorough);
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

  /** The page can change between aiming and pressing, as when hovering opens something over the target. With no target, any press is right. */
  guard(target: Target | undefined, onPress: (outcome: PressOutcome) => void): void {
    this.disarm();
    this.#disarm = new AbortController();
    this.#moved = new Promise((resolve) =>
      addEventListener('mousemove', resolve, { capture: true, signal: this.#disarm?.signal }),
    );
    let verdict: 'right' | 'wrong' | undefined = target ? undefined : 'right';
    const clicks: Event[] = [];
    // The page's listeners run after ours, and may stop an event before it gets back here.
    this.#disarm.signal.addEventListener('abort', () => {
      if (clicks.some(({ defaultPrevented }) => defaultPrevented)) onPress({ cancelled: true });
    });
    const check = (event: Event): void => {
      if (!(event instanceof MouseEvent) || !event.isTrusted) return;
      if (target && verdict === undefined) {
        const hit = elementAt(event.clientX, event.clientY);
        verdict = !hit || reaches(hit, target) ? 'right' : 'wrong';
        onPress(hit && verdict === 'wrong' ? { stoppedBy: this.#obstacle(hit, target.element) } : {});
      }
      if (verdict === 'right') {
        const hasDefault = (at: EventTarget): boolean => at instanceof Element && at.matches(HAS_DEFAULT);
        if (event.type === 'click' && event.composedPath().some(hasDefault)) clicks.push(event);
        return;
      }
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: this.#disarm.signal });
  }

  /** Resolves when the pointer has come since `guard`, and the tasks that the page has posted for that have run. */
  async hovered(): Promise<void> {
    await Promise.race([this.#moved, new Promise((resolve) => setTimeout(resolve, MAX_MOVE_MS))]);
    // Our listener runs before the page's, and so would our first task.
    await nextTask();
    await nextTask();
  }

  disarm(): void {
    this.#disarm?.abort();
  }

  #scrollingIfNeeded(
    element: Element,
    attempt: (isThorough: boolean) => Point | Element | null,
    box: () => DOMRect,
  ): Aim {
    // A shape that the pointer misses is not thereby out of view.
    let outcome = attempt(element instanceof SVGElement);
    let scrolled = false;
    // A full-size overlay stays where it is, so scrolling would only disturb the page.
    if (outcome === null || (outcome instanceof Element && (!fillsViewport(outcome) || isOutOfPane(element, box())))) {
      const before = box();
      const drawn = (element instanceof HTMLAreaElement && imageOf(element)) || element;
      drawn.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      const { y, height } = box();
      if (y + height < 0 || y > innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: 'instant' });
      outcome = attempt(true);
      if (outcome instanceof Element && scrollClearOf(outcome, element, box())) outcome = attempt(true);
      scrolled = box().x !== before.x || box().y !== before.y;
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
      if (text) return { tag: tagOf(at), text, isList: start === hit && hangsFromField(hangingOver(target, hit)) };
    }
    // A bare backdrop has its words in the panel over it.
    const panel = fillsViewport(hit) ? elementAt(innerWidth / 2, innerHeight / 2) : null;
    const top = closest(panel, (element) => isWithin(target, renderedParent(element) ?? element));
    return { tag: tagOf(hit), text: top && !isWithin(target, top) ? this.wordsIn(top) : '' };
  }
}

/** As the suggestions under the field that has the focus do. */
function hangsFromField(box: Element | undefined): boolean {
  const [list, field] = [box, focusedElement()].map((it) => it?.getBoundingClientRect());
  return (
    !!list &&
    !!field &&
    Math.abs(list.top - field.bottom) <= MAX_LIST_GAP_PX &&
    list.left < field.right &&
    field.left < list.right
  );
}

export function isDisabled(element: Element): boolean {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  return (
    closest(control, (at) => at.matches(':disabled:not(fieldset)')) !== undefined || control.ariaDisabled === 'true'
  );
}

/** What is scrolled out of a dialog's list lies over the backdrop, which is not what hides it. */
function isOutOfPane(element: Element, { x, y, width, height }: DOMRect): boolean {
  const cutsOff = (pane: Element): boolean => {
    if (pane === document.body || pane === document.documentElement) return false;
    const { left, right, top, bottom } = pane.getBoundingClientRect();
    const [across, down] = [x + width / 2, y + height / 2];
    return (
      (across < left || across > right || down < top || down > bottom) && getComputedStyle(pane).overflow !== 'visible'
    );
  };
  return closest(renderedParent(element), cutsOff) !== undefined;
}

/** The middle of the view may lie under a tall header or footer. False if the obstacle is neither. */
function scrollClearOf(obstacle: Element, element: Element, box: DOMRect): boolean {
  const pinned = closest(obstacle, (at) => /fixed|sticky/.test(getComputedStyle(at).position));
  if (!pinned || isWithin(element, pinned) || fillsViewport(pinned)) return false;
  const pane = closest(
    renderedParent(element),
    (at) =>
      at !== document.body && at.scrollHeight > at.clientHeight && /auto|scroll/.test(getComputedStyle(at).overflowY),
  );
  const view =
    pane && pane !== document.documentElement ? pane.getBoundingClientRect() : { top: 0, bottom: innerHeight };
  const { top, bottom } = pinned.getBoundingClientRect();
  const isHeader = top - view.top < view.bottom - bottom;
  (pane ?? window).scrollBy({ top: isHeader ? box.top - bottom - 1 : box.bottom - top + 1, behavior: 'instant' });
  return true;
}

function fillsViewport(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (
    element.matches('dialog:modal') ||
    (width >= innerWidth * 0.9 && height >= innerHeight * 0.9 && getComputedStyle(element).position === 'fixed')
  );
}
