import { useEffect } from 'react';
import { currentPlace, passTo } from '../data/place.js';

const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};
const STRIDE_WITH_SHIFT = 10;

/** `opening` is the step that is shown while the address names none. */
export function useStepKeys(steps: { step: number }[], opening?: number): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const move = MOVES[event.key];
      if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      if ((event.target as Element).matches('input:not([type="checkbox"]), select')) return;
      event.preventDefault();
      // From the address, which is ahead of the screen while a key is held down.
      const { step = opening, ...place } = currentPlace();
      const position = Math.max(
        0,
        steps.findIndex((brief) => brief.step === step),
      );
      const wanted = position + move * (event.shiftKey ? STRIDE_WITH_SHIFT : 1);
      const next = steps[Math.min(steps.length - 1, Math.max(0, wanted))];
      if (next) passTo({ ...place, step: next.step });
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [steps, opening]);
}
