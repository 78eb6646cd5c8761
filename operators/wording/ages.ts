// "5 minutes ago", in any language.
import { maskDigits } from '../../model/text.js';
import type { NodeFields } from '../../model/tree.js';

const LANGUAGES =
  'en ar bg ca cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv ms nb nl pl pt ro ru sk sl sr sv th tr uk vi zh zh-Hant';
/** Hours and days seldom turn during a task, so a change in them is more likely news. */
const UNIT_SECONDS = { second: 1, minute: 60 } as const;
/** One of each plural form. */
const SAMPLES = [1, 2, 3, 5, 11, 21];
/** An age that grows by more than this is taken for another thing's. */
const MAX_GROWTH_SECONDS = 600;

interface Phrase {
  /** The words before and after the number, in lower case. */
  lead: string;
  tail: string;
  seconds: number;
}

const ALL_UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** English that `Intl` does not write. */
const LOOSE_AGES = String.raw`(?:about |less than |over |almost )?(?:an?|a few|\d+) ?(?:s|m|h|d|w|y|mo|(?:sec|second|min|minute|moment|hr|hour|day|week|month|year)s?)\.? ago|just now|moments ago|last (?:week|month|year)`;

let phrases: Phrase[] | undefined;
let anyAge: RegExp | undefined;

/** The longest first, since one language's phrase may be a part of another's. */
function knownPhrases(): Phrase[] {
  if (phrases) return phrases;
  const found = new Map<string, number>();
  for (const language of LANGUAGES.split(' ')) {
    const format = new Intl.RelativeTimeFormat(`${language}-u-nu-latn`);
    for (const [unit, seconds] of Object.entries(UNIT_SECONDS))
      for (const count of SAMPLES)
        found.set(maskDigits(format.format(-count, unit as 'second').toLowerCase()), seconds);
  }
  phrases = [...found]
    .sort(([a], [b]) => b.length - a.length)
    .flatMap(([words, seconds]) => {
      const [lead = '', tail] = words.split('#');
      return tail === undefined ? [] : { lead, tail, seconds };
    });
  return phrases;
}

/** A text without the ages in it, and those in seconds. */
export function splitAges(text: string): { rest: string; ages: number[] } {
  const ages: number[] = [];
  let rest = '';
  let from = 0;
  for (const { 0: figure, index } of text.matchAll(/\d+/g)) {
    const [before, after] = [text.slice(from, index), text.slice(index + figure.length)];
    if (!/\p{L}/u.test(after.slice(0, 2))) continue;
    const [lowerBefore, lowerAfter] = [before.slice(-20).toLowerCase(), after.slice(0, 30).toLowerCase()];
    for (const { lead, tail, seconds } of knownPhrases()) {
      if (!lowerAfter.startsWith(tail) || !lowerBefore.endsWith(lead)) continue;
      ages.push(Number(figure) * seconds);
      rest += `${before.slice(0, before.length - lead.length)}\n`;
      from = index + figure.length + tail.length;
      break;
    }
  }
  return { rest: rest + text.slice(from), ages };
}

/** What a line that names its `datetime` says apart from that. */
export function timeless(text: string): string {
  return maskDigits(maskAges(text, '#'));
}

/** Whether two names differ only in that time has passed. An age that falls is news: something has happened again. */
export function isSameButForAge(old: NodeFields, now: NodeFields): boolean {
  const [was, is] = [old.name ?? '', now.name ?? ''];
  if (old.datetime && now.datetime) {
    if (old.datetime !== now.datetime) return false;
    if (timeless(was) === timeless(is)) return true;
  }
  if (was === is || (now.control && now.role !== 'link') || !/\d/.test(was)) return false;
  const after = splitAges(is);
  if (after.ages.length === 0) return false;
  const before = splitAges(was);
  return before.rest === after.rest && haveMovedOn(before.ages, after.ages);
}

/** Whether each age is the earlier one, a little later. */
export function haveMovedOn(before: readonly number[], after: readonly number[]): boolean {
  const growths = after.map((age, at) => age - (before[at] ?? Number.NaN));
  return growths.every((growth) => growth >= 0 && growth <= MAX_GROWTH_SECONDS);
}

/** A text with `mask` for every age, from "now" to years. For pages that were seen at different times. */
export function maskAges(text: string, mask: string): string {
  if (!anyAge) {
    const forms = LANGUAGES.split(' ').flatMap((language) => {
      const format = new Intl.RelativeTimeFormat(`${language}-u-nu-latn`);
      const worded = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
      const counted = ALL_UNITS.flatMap((unit) => SAMPLES.map((count) => maskDigits(format.format(-count, unit))));
      return [...counted, worded.format(0, 'second'), worded.format(-1, 'day')];
    });
    const patterns = [...new Set(forms)]
      .sort((a, b) => b.length - a.length)
      .map((form) => form.replace(/[.*+?()[\]]/g, '\\$&').replace('#', '\\d+'));
    anyAge = new RegExp(`(?<![a-z\\d])(?:${LOOSE_AGES}|${patterns.join('|')})(?![a-z\\d])`, 'gi');
  }
  return text.replace(anyAge, mask);
}
