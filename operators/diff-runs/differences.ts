// Putting what differs into words.
import type { Difference, StepPair } from '../../model/comparison.js';
import { clipped, printable, quoted } from '../../model/text.js';
import type { StepAccount } from './account.js';
import type { Both, Likeness, Side } from './likeness.js';
import { isMinor, isPassive, type Row } from './line-up.js';
import type { Locator } from './locator.js';
import type { Page } from './page.js';
import type { Odd } from './page-gap.js';

const MAX_DIFFERENCES = 50;
const MAX_CHARS = 300;
/** How much of what two long texts begin with is kept. */
const LEAD_CHARS = 60;

export function listed(differences: Difference[]): Pick<StepPair, 'differences' | 'more'> {
  const more = differences.length - MAX_DIFFERENCES;
  return { differences: differences.slice(0, MAX_DIFFERENCES).map(shortened), ...(more > 0 && { more }) };
}

/** Cuts long texts around the place where they part. */
function shortened({ kind, a, b, within }: Difference): Difference {
  let common = 0;
  while (a && b && common < a.length && a[common] === b[common]) common++;
  const from = a !== b && common > MAX_CHARS - LEAD_CHARS ? common - LEAD_CHARS : 0;
  const cut = (text: string): string => `${from ? '…' : ''}${clipped(text.slice(from), MAX_CHARS)}`.toWellFormed();
  return { kind, ...(a && { a: cut(a) }), ...(b && { b: cut(b) }), ...(within && { within }) };
}

/** Unless it expects something, a look can only fail by how it was asked for. */
export function haveSameOutcome(a: StepAccount, b: StepAccount): boolean {
  const isPlainLook = a.action.type === 'observe' && !a.action.expect && !b.action.expect;
  return isPlainLook || (a.error === undefined) === (b.error === undefined);
}

/** How two steps differ in what they did, as opposed to what came of it. */
export function actionDifferences({ a, b, isFailure }: Row, likeness: Likeness): Difference[] {
  const outcome = ({ error }: StepAccount): string => (error === undefined ? 'done' : `failed: ${printable(error)}`);
  if (!a || !b) {
    const only = (a ?? b) as StepAccount;
    if (isFailure) return [{ kind: 'result', [a ? 'a' : 'b']: outcome(only) }];
    return isMinor(only) ? [] : [{ kind: 'action', a: a?.words, b: b?.words }];
  }
  if (!haveSameOutcome(a, b)) return [{ kind: 'result', a: outcome(a), b: outcome(b) }];
  if (isPassive(a) || (a.missed && b.missed)) return [];
  if (!likeness.same(a.key, b.key))
    return [a.words === b.words ? { kind: 'action', a: a.key, b: b.key } : { kind: 'action', a: a.words, b: b.words }];
  const [first, second] = [a.target?.locator, b.target?.locator];
  return first && second && hasMoved(first, second) ? [{ kind: 'target', a: rankOf(first), b: rankOf(second) }] : [];
}

/** It stands among the same controls, in another place. */
function hasMoved({ peers: a }: Locator, { peers: b }: Locator): boolean {
  return a.position !== b.position && a.titles.toSorted().join() === b.titles.toSorted().join();
}

function rankOf({ title, peers: { titles, position } }: Locator): string {
  return position > 0 ? `${title} is after ${titles[position - 1]}` : `${title} is before ${titles[1]}`;
}

/** A line that both have elsewhere is out of order, and two of one role in one place are one that differs. */
export function lineDifferences(odd: readonly Odd[], pages: Both<Page>, likeness: Likeness): Difference[] {
  const unpaired = new Set(odd.filter(({ side }) => side === 'b'));
  const partners = new Map<Odd, Odd>();
  const isMoved = (a: Odd, b: Odd): boolean => likeness.same(a.line.key, b.line.key);
  const isChanged = (a: Odd, b: Odd): boolean => a.place === b.place && a.line.role === b.line.role;
  const isRestated = (a: Odd, b: Odd): boolean => isChanged(a, b) && a.line.words === b.line.words;
  // Those that will not be listed are only counted.
  const firsts = odd.filter(({ side }) => side === 'a').slice(0, 4 * MAX_DIFFERENCES);
  for (const matches of [isRestated, isMoved, isChanged]) {
    for (const a of firsts) {
      const b = partners.has(a) ? undefined : [...unpaired].find((it) => matches(a, it));
      if (b && unpaired.delete(b)) partners.set(a, b);
    }
  }
  // Of lines that moved together, the first tells it.
  const isCarried = (it: Odd, at: number): boolean => {
    const previous = odd[at - 1];
    const [partner, before] = [partners.get(it), previous && partners.get(previous)];
    if (!previous || !partner || !before || !isMoved(it, partner) || !isMoved(previous, before)) return false;
    return previous.place === it.place && before.place === partner.place && odd[odd.indexOf(before) + 1] === partner;
  };
  const told = odd.filter((it, at) => (it.side === 'a' ? !isCarried(it, at) : unpaired.has(it)));
  return told.map((first, at): Difference => {
    const { side, index, line } = first;
    const second = partners.get(first);
    if (second && isMoved(first, second))
      return { kind: 'order', ...placesOf({ a: first, b: second }, pages, likeness) };
    const within = index === undefined || at >= MAX_DIFFERENCES ? undefined : pages[side].recordOf(index);
    const kind = line.role === 'url' ? 'url' : 'page';
    return { kind, [side]: line.text, ...(second && { b: second.line.text }), within };
  });
}

/** Each by the nearest line before it that tells the two places apart. */
function placesOf(odd: Both<Odd>, pages: Both<Page>, likeness: Likeness): Both<string> {
  const before = (side: Side): string[] =>
    pages[side].lines
      .slice(0, odd[side].index)
      .flatMap(({ words }) => words || [])
      .reverse();
  const earlier = { a: before('a'), b: before('b') };
  const parts = earlier.a.findIndex((words, at) => !likeness.same(words, earlier.b[at] ?? ''));
  const placeOf = (side: Side): string => {
    const { line, index = -1 } = odd[side];
    if (parts < 0 && earlier.a.length === earlier.b.length && odd.a.place === odd.b.place)
      return `${line.text} is in ${pages[side].lines[pages[side].holders()[index] ?? -1]?.text ?? 'the page'}`;
    const words = earlier[side][parts < 0 ? earlier.a.length : parts];
    return `${line.text} is ${words === undefined ? 'first' : `after ${quoted(words, 60)}`}`;
  };
  return { a: placeOf('a'), b: placeOf('b') };
}
