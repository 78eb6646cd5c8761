// Times and dates that come from the clock. Two are the same if they lie as far apart as the runs do, so that a slot at
// 10:30 is still not one at 11:30.

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const DATE = String.raw`\b${WEEKDAY}(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4}|(?:${MONTH} ${DAY}|${DAY} ${MONTH})(?:,? \d{4})?)(?!\d)`;
const TIME = String.raw`(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?!\d)(?:\s?[ap]\.?m\b)?`;
export const STAMP_PATTERN = `${DATE}|${TIME}`;

const MINUTE = 60_000;
const DAY_MS = 1440 * MINUTE;
/** A stamp is rounded, and made at any moment of its step. */
const SLACK_MS = 2 * MINUTE;

/** The time in each run at one of its steps. */
export type Clocks = readonly [a: number, b: number];

/** Whether two stamps differ only as `clocks` do. */
export function isSameStamp(a: string, b: string, clocks: readonly Clocks[]): boolean {
  const isTime = [a, b].map((stamp) => stamp.includes(':'));
  if (isTime[0] !== isTime[1]) return false;
  return clocks.some(isTime[0] ? (it) => isSameTime(a, b, it) : (it) => isSameDate(a, b, it));
}

/** Seconds or milliseconds since the epoch, each of about its own run's time. */
export function isSameEpoch(a: string, b: string, clocks: readonly Clocks[]): boolean {
  const isNear = (digits: string, clock: number): boolean =>
    [1, 1000].some((unit) => Math.abs(Number(digits) * unit - clock) < DAY_MS);
  return clocks.some(([nowA, nowB]) => isNear(a, nowA) && isNear(b, nowB));
}

function isSameTime(a: string, b: string, [nowA, nowB]: Clocks): boolean {
  const [first, second] = [timeOf(a), timeOf(b)];
  const period = first.isWholeDay || second.isWholeDay ? DAY_MS : DAY_MS / 2;
  return [nowB - nowA, local(nowB) - local(nowA)].some((apart) => {
    const error = Math.abs(second.ms - first.ms - apart) % period;
    return Math.min(error, period - error) <= SLACK_MS;
  });
}

function timeOf(stamp: string): { ms: number; isWholeDay: boolean } {
  const [hours = 0, minutes = 0, seconds = 0] = (stamp.match(/\d+/g) ?? []).map(Number);
  const half = /[ap]/i.exec(stamp)?.[0].toLowerCase();
  const hour = half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours;
  return {
    ms: (hour * 60 + minutes) * MINUTE + seconds * 1000,
    isWholeDay: Boolean(half) || /^0/.test(stamp) || hours > 12,
  };
}

function isSameDate(a: string, b: string, [nowA, nowB]: Clocks): boolean {
  const day = (ms: number): number => Math.floor(ms / DAY_MS);
  const apart = [day(nowB) - day(nowA), day(local(nowB)) - day(local(nowA))];
  const seconds = readingsOf(b, nowB);
  return readingsOf(a, nowA).some((first, at) => apart.includes(day(seconds[at] ?? Number.NaN) - day(first)));
}

/** 1/2/2026 has two. */
function readingsOf(stamp: string, now: number): number[] {
  const [x = 0, y, z] = (stamp.match(/\d+/g) ?? []).map(Number);
  if (y !== undefined && z !== undefined)
    return x > 31 ? [Date.UTC(x, y - 1, z)] : [Date.UTC(z, x - 1, y), Date.UTC(z, y - 1, x)];
  return [Date.parse(`${x} ${new RegExp(MONTH, 'i').exec(stamp)?.[0]} ${y ?? new Date(now).getFullYear()} UTC`)];
}

const local = (ms: number): number => ms - new Date(ms).getTimezoneOffset() * MINUTE;
