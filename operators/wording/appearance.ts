import { quoted } from '../../model/text.js';
import type { NodeFields } from '../../model/tree.js';

const MAX_CHARS = 160;

/** The probe's own words need no quotes. A stored run may hold anything. */
export function ownWords(text: string): string {
  return text.length <= MAX_CHARS && /^[a-z\d ,:-]+$/.test(text) ? text : quoted(text, MAX_CHARS);
}

/** ` (red circle 20x20 at 30,40)`, or nothing. */
export function looks({ appearance, place }: Pick<NodeFields, 'appearance' | 'place'>): string {
  if (!appearance && !place) return '';
  return ` (${[appearance, place].flatMap((words) => (words ? ownWords(words) : [])).join(' ')})`;
}

const FIGURE = /^(.*?) ?(circle|ellipse|square|rectangle|diamond|triangle|\w+gon|line)?( outline)?$/;

/** What a thing became: `turned red`, `filled red`, or else `now red circle`. */
export function appearanceEdit(was: string, now: string): string {
  if (!now) return `no longer ${ownWords(was)}`;
  const [, , oldShape, wasOutline] = FIGURE.exec(was) ?? [];
  const [, colour, shape, isOutline] = FIGURE.exec(now) ?? [];
  if (!was || !colour || /\d/.test(now) || shape !== oldShape || (isOutline && !wasOutline))
    return `now ${ownWords(now)}`;
  return `${wasOutline && !isOutline ? 'filled' : 'turned'} ${ownWords(colour)}`;
}
