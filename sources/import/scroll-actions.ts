import type { Action } from '../../model/action.js';
import type { Point } from '../../model/geometry.js';

/** A scroll of ours goes along one axis. */
export function scrollActions({ x, y }: Point, where: Pick<Action, 'target' | 'point'> = {}): Action[] {
  const down: Action = { type: 'scroll', ...where, amount: y };
  const across: Action = { type: 'scroll', ...where, amount: x, horizontal: true };
  if (x === 0) return [down];
  return y === 0 ? [across] : [down, across];
}
