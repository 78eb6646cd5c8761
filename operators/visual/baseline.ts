import { isScopedLook } from '../../model/action.js';
import type { Transition } from '../../model/transition.js';

/** The agent is shown the page afresh, so the image before has no bearing on this step. */
export function startsAfresh({ step, action, before, after }: Transition): boolean {
  if (isScopedLook(action)) return false;
  const asked = step === 1 || action.options?.delta === false || action.options?.fullRefresh === true;
  if (action.type === 'observe' && asked) return true;
  // Refs by position say nothing about which document they are in.
  if (after.state.positional_refs) return before.state.url.split('#')[0] !== after.state.url.split('#')[0];
  return before.state.tree.ref !== after.state.tree.ref;
}
