import type { Interval } from '../../model/eval.js';

/** The normal quantile for 95%. */
const Z = 1.959964;

export const rounded = (value: number, digits: number): number => Number(value.toFixed(digits)) + 0;

export const share = (part: number, whole: number): number => (whole === 0 ? 0 : rounded(part / whole, 4));

/** Negative when the compact side costs more. */
export function reductionPct(compact: number, baseline: number): number {
  return baseline === 0 ? 0 : rounded(100 * (1 - compact / baseline), 2);
}

/** Wilson's score interval, which stays honest for few trials and at 0% and 100%. */
export function shareInterval(successes: number, trials: number): Interval {
  if (trials === 0) return [0, 1];
  const centre = successes + (Z * Z) / 2;
  const spread = Z * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  return around(centre / (trials + Z * Z), spread / (trials + Z * Z), 0);
}

/** Agresti and Min's interval for the difference of two shares over the same trials. */
export function pairedInterval(onlyFirst: number, onlySecond: number, trials: number): Interval {
  if (trials === 0) return [-1, 1];
  const [lead, padded] = [onlyFirst - onlySecond, trials + 2];
  return around(lead / padded, (Z * Math.sqrt(onlyFirst + onlySecond + 1 - (lead * lead) / padded)) / padded, -1);
}

function around(centre: number, spread: number, least: number): Interval {
  return [rounded(Math.max(least, centre - spread), 4), rounded(Math.min(1, centre + spread), 4)];
}
