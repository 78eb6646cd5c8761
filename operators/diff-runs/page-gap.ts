import { diffArrays } from 'diff';
import { groupBy } from '../../model/sequence.js';
import { maskDigits } from '../../model/text.js';
import { type Both, type Likeness, otherSide, SIDES, type Side } from './likeness.js';
import type { Line, Page } from './page.js';

/** A line that one page has and the other lacks in that place. */
export interface Odd {
  side: Side;
  line: Line;
  /** Among its page's lines. A fact has none. */
  index?: number;
  /** Odd lines of both sides with one number stand in the same place. */
  place: number;
}

export interface PageGap {
  odd: Odd[];
  /** The index in page B of the line that stands where this one of page A does, and says the same. */
  counterpart(index: number): number | undefined;
}

/** Past this, finding the fewest edits takes too long, and lines are matched wherever they stand. */
const MAX_EDITS = 1000;

export function pageGap(pages: Both<Page>, likeness: Likeness): PageGap {
  likeness.turnTo(pages);
  const odd: Odd[] = [];
  let place = 0;
  for (const [at, a] of pages.a.facts.entries()) {
    const lines = { a, b: pages.b.facts[at] as Line };
    if (likeness.same(a.key, lines.b.key, true)) continue;
    place++;
    for (const side of SIDES) if (lines[side].text) odd.push({ side, line: lines[side], place });
  }

  const compared = ({ lines }: Page): number[] => lines.flatMap(({ key }, index) => (key ? index : []));
  const indexes = { a: compared(pages.a), b: compared(pages.b) };
  const lineAt = (side: Side, index: number): Line => pages[side].lines[index] as Line;
  const keyAt = (side: Side, index: number): string => lineAt(side, index).key;
  const add = (side: Side, index: number): number => odd.push({ side, index, place, line: lineAt(side, index) });
  const pairs = new Map<number, number>();
  const next = { a: 0, b: 0 };
  const take = (side: Side, count: number): number[] => {
    next[side] += count;
    return indexes[side].slice(next[side] - count, next[side]);
  };
  const isAlike = (a: string, b: string): boolean => a === b || likeness.outline('a', a) === likeness.outline('b', b);
  const [keysA, keysB] = SIDES.map((side) => indexes[side].map((index) => keyAt(side, index))) as [string[], string[]];
  const edits = diffArrays(keysA, keysB, { comparator: isAlike, maxEditLength: MAX_EDITS });
  place++;
  for (const { added, removed, count } of edits ?? []) {
    if (added || removed) {
      for (const index of take(added ? 'b' : 'a', count)) add(added ? 'b' : 'a', index);
      continue;
    }
    const others = take('b', count);
    for (const [at, a] of take('a', count).entries()) {
      const b = others[at] as number;
      place++;
      if (likeness.same(keyAt('a', a), keyAt('b', b), true)) pairs.set(a, b);
      else [add('a', a), add('b', b)];
    }
    place++;
  }
  if (!edits) {
    const unmatched = SIDES.flatMap((side) => surplus(side, indexes, (it, at) => likeness.outline(it, keyAt(it, at))));
    for (const [side, index] of unmatched) add(side, index);
    // The same lines in another order: the first that is out of place stands for the rest.
    const first = keysA.findIndex((key, at) => !isAlike(key, keysB[at] ?? ''));
    if (unmatched.length === 0) for (const side of SIDES) add(side, indexes[side][first] as number);
  }
  // The same lines in the same order may be held differently. Beside other odd lines, the pairs are too unsure to say.
  if (odd.every(({ index }) => index === undefined)) {
    const holders = { a: pages.a.holders(), b: pages.b.holders() };
    for (const [a, b] of pairs) {
      if ((pairs.get(holders.a[a] as number) ?? -1) === holders.b[b]) continue;
      place++;
      add('a', a);
      add('b', b);
    }
  }
  return { odd, counterpart: (index) => pairs.get(index) };
}

function surplus(side: Side, indexes: Both<number[]>, keyOf: (side: Side, index: number) => string): [Side, number][] {
  const other = otherSide(side);
  const left = groupBy(indexes[other], (index) => keyOf(other, index));
  return indexes[side].filter((index) => left.get(keyOf(side, index))?.pop() === undefined).map((it) => [side, it]);
}

/** Whether a line is where either run knows the page to change by itself. */
export function isInNoise({ side, index }: Odd, pages: Both<Page>): boolean {
  if (index === undefined) return false;
  const page = pages[side];
  return [pages.a, pages.b].some((knows) =>
    knows.noise.some((root) => page.pathOf(index).startsWith(knows.pathOf(root)) && page.hasPlaceOf(knows, root)),
  );
}

/** A counter by its place and its words, whatever it stands at. */
export function counterAt(page: Page, index: number): string {
  return `${page.pathOf(index)} ${maskDigits(page.lines[index]?.key ?? '')}`;
}

/** The lines in a page's noise that have figures, as `counterAt` names them. */
export function countersOf(page: Page): string[] {
  const roots = page.noise.map((root) => page.pathOf(root));
  if (roots.length === 0) return [];
  return page.lines.flatMap(({ key }, index) =>
    /\d/.test(key) && roots.some((root) => page.pathOf(index).startsWith(root)) ? counterAt(page, index) : [],
  );
}
