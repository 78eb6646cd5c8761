const TIME = /^(\d{1,2})(?:[:.](\d\d))?\s?(?:([ap])\.?m\.?)?$/i;
const MAX_TIME_CHARS = 10;
const DAY_MINUTES = 24 * 60;

/** The minutes since midnight of `9am`, `9:30 PM` or `21:00`. */
export function minutesOf(text: string | undefined): number | undefined {
  if (!text || text.length > MAX_TIME_CHARS) return undefined;
  const [, hours, minutes = '0', half] = TIME.exec(text) ?? [];
  if (!hours || (!half && !text.includes(':')) || Number(minutes) > 59 || Number(hours) > (half ? 12 : 24))
    return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return hour * 60 + Number(minutes);
}

export function timeWords(sinceMidnight: number, twelveHour: boolean): string {
  const hour = Math.floor((sinceMidnight % DAY_MINUTES) / 60);
  const minutes = String(sinceMidnight % 60).padStart(2, '0');
  if (!twelveHour) return `${hour}:${minutes}`;
  return `${hour % 12 || 12}${minutes === '00' ? '' : `:${minutes}`}${hour < 12 ? 'am' : 'pm'}`;
}
