// Which of a list's options some words mean. An option that merely holds them, as "Bern West" does "Bern", is another.
import { distance } from 'fastest-levenshtein';
import { choicesIn } from '../../model/target/choices.js';
import { folded, wordMatcher } from '../../model/target/words.js';
import { quoted } from '../../model/text.js';

/** About 200 tokens, which is less than the call that it would take to see the rest. */
const MAX_LISTED_CHARS = 700;
const MAX_OPTION_CHARS = 80;
/** Initials or an icon may stand on a line before an option's title. */
const MAX_BADGE_CHARS = 3;
const MARKS_AROUND = /^[^\p{L}\p{N}]+ | [^\p{L}\p{N}]+$/gu;
/** Where a remark begins, as in "Kim Lee <kim@example.com>" and "Bern, Switzerland". */
const REMARK = / ?[(<[（]| [-–—·•|] |, | \S*@/;
const NUMBER = /^\d+(?:[.,]\d+)?$/;
/** A letter that multiplies, as in "14k", is none. */
const UNIT = /^ ?(?:[%°]|per page|(?!(?:k|m|b|bn|million|billion|thousand)$)\p{L}+(?: per page)?)$/u;
const DENIAL = /\b(?:no|not|non|never|without|except|but)\b/;
const ADDRESS = /[^\s<(]*@[^\s>),]+/g;

/** The words themselves, and then each that they offer, as in `None|Off`. A job's value is only itself. */
export function optionsIn({ wholeNames }: { wholeNames: readonly string[] }, words: string): string[] {
  return [words, ...(wholeNames.includes(words) ? [] : choicesIn(words))];
}

/** Whether the words are the title of an option that is drawn as these lines. */
export function isTitle(words: string, lines: readonly string[]): boolean {
  const last = lines.findIndex(({ length }) => length > MAX_BADGE_CHARS);
  const titles = (last < 0 ? lines : lines.slice(0, last + 1)).map(folded);
  return titles.some((title) => title === folded(words) || title.replace(MARKS_AROUND, '') === folded(words));
}

/** Whether the words are an option's label without its remark, or the address in it. */
export function isShortFor(words: string, label: string): boolean {
  const [text, wanted] = [folded(label).replace(MARKS_AROUND, ''), folded(words)];
  const isHead = text.startsWith(wanted) && text.slice(wanted.length).search(REMARK) === 0;
  return isHead || (text.match(ADDRESS)?.includes(wanted) ?? false);
}

/**
 * Whether the words are a number without the label's unit, the common words that tell the label from others, or "none"
 * for "No list". Words with capitals are a name, and part of a name is another.
 */
export function isLooselyFor(words: string, label: string): boolean {
  const [text, wanted] = [folded(label), folded(words)];
  if (NUMBER.test(wanted)) return text.startsWith(wanted) && UNIT.test(text.slice(wanted.length));
  if (wanted === 'none') return /^no \p{L}+$/u.test(text);
  const title = label.replace(/ \([^()]*\)$/, '');
  const fit = wordMatcher(words)(title);
  if (!fit || /\d/.test(title) || DENIAL.test(text.replace(wanted, ''))) return false;
  return fit !== 'part' || (title.includes(wanted) && /\p{Ll}/u.test(wanted) && /^[\p{L}\p{M} ,&]+$/u.test(title));
}

/** The options for a failure's message. Of a long list, those that are nearest to what was asked for. */
export function nearest(options: readonly string[], wanted: string): string {
  const words = wanted.toLowerCase();
  const gap = (option: string): number =>
    distance(option.toLowerCase(), words) - (option.toLowerCase().includes(words) ? 1000 : 0);
  const fitting = (all: readonly string[]): string[] => {
    let room = MAX_LISTED_CHARS;
    return all
      .map((option) => quoted(option, MAX_OPTION_CHARS))
      .filter(({ length }) => {
        room -= length + 2;
        return room >= 0;
      });
  };
  const inOrder = fitting(options);
  const listed = inOrder.length === options.length ? inOrder : fitting(options.toSorted((a, b) => gap(a) - gap(b)));
  return listed.join(', ') + (options.length > listed.length ? ` and ${options.length - listed.length} more` : '');
}
