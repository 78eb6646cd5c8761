import type { RunComparison, StepPair } from '../../model/comparison.js';

export type Runs = Record<'a' | 'b', string>;
export const RUN_KEYS = ['a', 'b'] as const;

/** A pair with its number in the address. Number 0 is the start, which has no step of either run. */
export interface Pair extends StepPair {
  step: number;
}

/** The start is among them only if the runs differ there. */
export function pairsOf({ start, steps }: RunComparison): Pair[] {
  const pairs = steps.map((pair, at) => ({ ...pair, step: at + 1 }));
  return start.differences.length > 0 ? [{ ...start, step: 0, action: 'the first page' }, ...pairs] : pairs;
}

/** As `bd-flow diff runs` names it: `Step 3`, or `Step 3/4` where the runs number it differently. */
export function pairName({ step, a, b }: Pair): string {
  return step === 0 ? 'Start' : `Step ${a === b ? a : `${a ?? '–'}/${b ?? '–'}`}`;
}
