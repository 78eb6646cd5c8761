// Spinners and blinking lights that no CSS animation drives.

const MIN_RESTYLES = 4;
const WINDOW_MS = 3000;
/** Anything larger may hold things whose changes matter. */
const MAX_SIDE_PX = 96;

const restyleTimes = new WeakMap<Element, number[]>();

/** The page's own background work has changed the element's attributes. */
export function noteOwnRestyle(element: Element): void {
  const now = performance.now();
  const times = restyleTimes.get(element) ?? [];
  // Several attributes that are set together are one change.
  if (now - (times.at(-1) ?? Number.NEGATIVE_INFINITY) > 5)
    restyleTimes.set(element, [...times.slice(1 - MIN_RESTYLES), now]);
}

export function isSpinner(element: Element, { width, height }: { width: number; height: number }): boolean {
  if (element.localName === 'progress') return element.matches(':indeterminate');
  const first = restyleTimes.get(element)?.at(-MIN_RESTYLES);
  return first !== undefined && performance.now() - first < WINDOW_MS && Math.max(width, height) <= MAX_SIDE_PX;
}
