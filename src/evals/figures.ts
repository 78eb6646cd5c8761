import type { EvalTotals, Interval } from '../../model/eval.js';
import { rounded } from './statistics.js';

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const range = ([low, high]: Interval): string => `${rounded(100 * low, 0)} to ${rounded(100 * high, 0)}`;

/** `3/4 75% (30 to 95)` */
function outOf(part: number, whole: number, interval: Interval): string {
  return whole === 0 ? '-' : `${part}/${whole} ${percent(part / whole)} (${range(interval)})`;
}

export function accuracyWords({ passed_steps, evaluated_steps, error_steps, accuracy_interval }: EvalTotals): string {
  return outOf(passed_steps, evaluated_steps - error_steps, accuracy_interval);
}

export function sufficiencyWords({ sufficient_steps, targeted_steps, sufficiency_interval }: EvalTotals): string {
  return outOf(sufficient_steps, targeted_steps, sufficiency_interval);
}
