// The animations that a step need not sit through.

const OPACITY_KEYS = new Set(['opacity', 'offset', 'computedOffset', 'easing', 'composite']);
/** A longer animation may show a message on its way, or stand for the time that something else takes. */
const MAX_BRIEF_MS = 500;
const COLOUR = /(?:^|-)color$|^(?:box-shadow|text-shadow|fill|stroke)$/;

/** As when a button takes its hover colour. It moves nothing and hides nothing, so it can be taken to its end at once. */
export function isColourTransition(animation: Animation): boolean {
  return animation instanceof CSSTransition && COLOUR.test(animation.transitionProperty);
}

/** As when a menu slides open. The next action of a batch needs only where it ends. */
export function isBriefMove({ effect, playbackRate }: Animation): boolean {
  return Number(effect?.getComputedTiming().endTime) <= MAX_BRIEF_MS * Math.abs(playbackRate);
}

/** As when an editor without the focus blinks the empty layer of its caret. */
export function fadesNothing({ effect }: Animation, target: Element): boolean {
  if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || target.shadowRoot) return false;
  const { width, height } = target.getBoundingClientRect();
  if (width > 0 || height > 0 || target.textContent) return false;
  const onlyFades = effect.getKeyframes().every((frame) => Object.keys(frame).every((key) => OPACITY_KEYS.has(key)));
  return onlyFades && [...target.querySelectorAll('*')].every((it) => !it.checkVisibility());
}
