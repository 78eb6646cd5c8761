import { costOf, joined, lineCost, type Passage, passage } from '../passage.js';

/** As many of `items` as fit, in order, and then the line that `rest` gives for the number left out. */
export function listWithin(
  items: Iterable<Passage>,
  total: number,
  budget: number,
  rest: (count: number) => string,
): Passage {
  const taken: Passage[] = [];
  let left = budget;
  for (const item of items) {
    left -= costOf(item);
    if (left < (taken.length + 1 < total ? lineCost(rest(total)) : 0)) break;
    taken.push(item);
  }
  return joined(taken.length < total ? [...taken, passage(rest(total - taken.length))] : taken);
}
