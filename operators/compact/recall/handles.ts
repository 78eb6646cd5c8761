// How a later text points at the lines of an earlier page.
import { type Line, refsIn } from './lines.js';

const NAME = String.raw`"(?:[^"\\]|\\u....|\\.){0,24}`;
const REF_AND_NAME = new RegExp(`^(\\w+(?:,e\\d+)*(?: (?!to )[a-z]+)?(?:[ =]${NAME})?)("?)`, 'u');
const UP_TO_FIRST_NAME = new RegExp(`^([^"]{0,24}${NAME})("?)`, 'u');

/**
 * A line's first or last ref with its name. One that has no ref of its own goes by its beginning, and by its number if
 * earlier lines begin alike.
 */
export function handleOf(page: readonly Line[], at: number, end: 'first' | 'last'): string {
  const { text } = page[at] as Line;
  const ref = refsIn(text).at(end === 'first' ? 0 : -1);
  const isAtEnd = ref && (end === 'last' || !text.slice(0, ref.index).includes('"'));
  const isOwn = isAtEnd && page.findIndex((line) => line.refs.includes(ref[0])) === at;
  const match = isOwn ? REF_AND_NAME.exec(text.slice(ref.index)) : UP_TO_FIRST_NAME.exec(text);
  const [, start = text.split(' ', text.startsWith('…') ? 6 : 3).join(' '), closed = ''] = match ?? [];
  const words = start.includes('"') && !closed ? `${start}…"` : start + closed;
  const count = isOwn ? 1 : page.slice(0, at + 1).filter((line) => line.text.startsWith(start + closed)).length;
  return count > 1 ? `${words} (no. ${count})` : words;
}

/** The lines from `start` to `last`, both included. */
export function spanOf(page: readonly Line[], start: number, last: number): string {
  const [from, to] = [handleOf(page, start, 'first'), handleOf(page, last, 'last')];
  if (last > start) return `${start === 0 ? 'the top' : from} to ${last === page.length - 1 ? 'the end' : to}`;
  if (from !== to) return `${from} to ${to}`;
  return (page[start] as Line).text.endsWith(from) ? from : `${from} …`;
}
