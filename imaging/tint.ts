import { CHANNELS, type Pixels } from './pixels.js';

const SAMPLE_STRIDE = 7;
const COLOUR_CHANNELS = [0, 1, 2];
/** Levels closer than this to the commonest one say too little about the slope. */
const LEVERAGE = 48;
const FIT_TOLERANCE = 6;
/** An overlay that lets less through than this counts as opaque. */
const MIN_SLOPE = 0.05;

/**
 * `clear` as it would look under the translucent layer that covers most of `veiled`. There is no answer when no
 * plain tint fits, as with a blur, an opaque layer, or images given the wrong way round.
 */
export function tintedLike(clear: Pixels, veiled: Pixels): Pixels | undefined {
  if (clear.width !== veiled.width || clear.height !== veiled.height) return undefined;
  const data = Buffer.from(clear.data);
  for (const channel of COLOUR_CHANNELS) {
    const table = fitChannel(clear, veiled, channel);
    if (!table) return undefined;
    for (let at = channel; at < data.length; at += CHANNELS) data[at] = table[data[at] as number] as number;
  }
  return { ...clear, data };
}

interface Level {
  from: number;
  to: number;
  lead: number;
  count: number;
}

/** For each level in `clear`, what it mostly became, by a majority vote. */
function observedLevels(clear: Pixels, veiled: Pixels, channel: number): Level[] {
  const levels = Array.from({ length: 256 }, (_, from) => ({ from, to: 0, lead: 0, count: 0 }));
  for (let at = channel; at < clear.data.length; at += CHANNELS * SAMPLE_STRIDE) {
    const level = levels[clear.data[at] as number] as Level;
    const to = veiled.data[at] as number;
    if (level.lead === 0) level.to = to;
    level.lead += level.to === to ? 1 : -1;
    level.count++;
  }
  return levels.filter(({ count }) => count > 0);
}

/** Fits a line through the commonest level. The median slope is robust to pixels that really changed. */
function fitChannel(clear: Pixels, veiled: Pixels, channel: number): Uint8ClampedArray | undefined {
  const levels = observedLevels(clear, veiled, channel);
  const anchor = levels.reduce((most, level) => (level.count > most.count ? level : most));
  const distant = levels.filter(({ from }) => Math.abs(from - anchor.from) >= LEVERAGE);
  const slopes = distant.map(({ from, to }) => (to - anchor.to) / (from - anchor.from)).sort((a, b) => a - b);
  const slope = slopes[slopes.length >> 1];
  if (slope === undefined || slope < MIN_SLOPE || slope > 1) return undefined;
  const table = Uint8ClampedArray.from({ length: 256 }, (_, from) => anchor.to + slope * (from - anchor.from));
  const fitting = distant.filter(({ from, to }) => Math.abs((table[from] as number) - to) <= FIT_TOLERANCE);
  return fitting.length > distant.length / 2 ? table : undefined;
}
