import type { Action } from '../../../model/action.js';
import type { Point } from '../../../model/geometry.js';
import { elementAt } from '../flat-tree.js';
import { MODIFIERS } from './fields.js';
import type { InputMessage } from './protocol.js';
import type { ElementGesture, InputReporter } from './reporter.js';

const MIN_DRAG_PX = 10;
const DOUBLE_CLICK_MS = 1000;
const HOVER_MS = 200;
const BUTTONS = [undefined, 'middle', 'right'] as const;

const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });
const isNear = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) < MIN_DRAG_PX;

/** The event's own path stops at a closed shadow root. */
function elementUnder(event: MouseEvent): Element | undefined {
  return elementAt(event.clientX, event.clientY) ?? undefined;
}

/** Makes clicks, double clicks, drags, hovers and scrolls of the pointer's events. */
export class PointerGestures {
  #press: (ElementGesture & { point: Point; time: number }) | undefined;
  #isDown = false;
  /** A second press, of which only the `mousedown` that follows can say whether it is a click of its own. */
  #undecided: InputMessage | undefined;
  #wheel: Action | undefined;
  #hoverTimer: number | undefined;
  #scrolledTo: Point = { x: scrollX, y: scrollY };

  constructor(private readonly reporter: InputReporter) {}

  get isDown(): boolean {
    return this.#isDown;
  }

  /** Something else has been done, so nothing carries on. */
  interrupt(): void {
    this.#wheel = undefined;
  }

  onPointerDown(event: PointerEvent): void {
    const [last, point, button] = [this.#press, pointOf(event), BUTTONS[event.button]];
    const key = MODIFIERS.filter((name) => event.getModifierState(name)).join('+');
    const action: Action = { type: 'click', ...(button && { button, metadata: { button } }), ...(key && { key }) };
    const observed = { action, point, element: elementUnder(event) };
    this.#press = { ...observed, time: event.timeStamp };
    this.#isDown = true;
    this.#undecided = this.reporter.opening({ ...observed, unfinished: true });
    if (last && isNear(last.point, point) && event.timeStamp - last.time < DOUBLE_CLICK_MS)
      setTimeout(() => this.#decideOnClick());
    else this.#decideOnClick();
  }

  onMouseDown({ detail }: MouseEvent): void {
    if (this.#undecided && this.#press && detail === 2) {
      this.#undecided = undefined;
      this.#press.action = { ...this.#press.action, type: 'double_click' };
      this.#carryOn({ unfinished: true });
    }
    this.#decideOnClick();
  }

  /** Also for the end of the browser's own drag and drop, which has no `pointerup`. */
  onRelease(event: MouseEvent): void {
    this.#decideOnClick();
    if (!this.#press || !this.#isDown) return;
    this.#isDown = false;
    const end = pointOf(event);
    if (isNear(this.#press.point, end)) this.#carryOn({});
    else this.#carryOn({ action: { type: 'drag' }, to: this.reporter.spotOf(this.#dropTarget(end), end) });
  }

  onPointerOver(event: PointerEvent): void {
    if (event.buttons !== 0) return;
    this.#isDown = false;
    this.reporter.approach({ action: { type: 'hover' }, element: elementUnder(event), point: pointOf(event) });
    clearTimeout(this.#hoverTimer);
    this.#hoverTimer = setTimeout(() => this.reporter.look(), HOVER_MS);
  }

  onWheel(event: WheelEvent): void {
    const [last, action] = [this.#wheel, scrollAction({ x: event.deltaX, y: event.deltaY })];
    const sameWay = last?.horizontal === action.horizontal && (last?.amount ?? 0) * (action.amount ?? 0) > 0;
    this.#wheel = action;
    if (sameWay) this.reporter.carryOn({ action, point: pointOf(event) });
    else this.reporter.start({ action, point: pointOf(event) });
  }

  /** Some drivers scroll by script. So do carousels, which is why only the page itself counts. */
  onScroll({ target }: Event): void {
    this.reporter.noteChange();
    if (target !== document) return;
    const from = this.#scrolledTo;
    this.#scrolledTo = { x: scrollX, y: scrollY };
    this.reporter.approach({ action: scrollAction({ x: scrollX - from.x, y: scrollY - from.y }) });
  }

  #decideOnClick(): void {
    if (this.#undecided) this.reporter.send(this.#undecided);
    this.#undecided = undefined;
  }

  #carryOn(changes: Partial<ElementGesture>): void {
    if (!this.#press) return;
    const { action, element, point } = this.#press;
    this.reporter.carryOn({ action, element, point, ...changes });
  }

  /** What is dragged may have come along under the pointer. */
  #dropTarget({ x, y }: Point): Element | undefined {
    const element = elementAt(x, y) ?? undefined;
    return element === this.#press?.element ? undefined : element;
  }
}

function scrollAction({ x, y }: Point): Action {
  if (Math.abs(x) > Math.abs(y)) return { type: 'scroll', amount: Math.round(x), horizontal: true };
  return { type: 'scroll', amount: Math.round(y) };
}
