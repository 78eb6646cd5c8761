import type { TreeNode } from '../../../model/tree.js';
import { costOf, lineCost, type Passage } from '../passage.js';
import { headerOf, lineOf, lineWithin } from './line.js';
import { type Filter, linesOf, type Part } from './part.js';
import { type Choice, indented, type PrintOptions, printChoices } from './print.js';
import { byPriority, linesInView, withoutTails } from './priority.js';

export interface ViewOptions extends PrintOptions {
  budget: number;
  inView: ReadonlySet<string>;
  /** The lines to print, the most needed first. By default all of them, the viewport first. */
  wanted?: Iterable<Part>;
  /** The refs, with those of their containers, whose lines come next after the viewport's, wherever they are. */
  keep?: ReadonlySet<string>;
  /** Where a list goes on for long beyond the screen, the rest is only counted, whatever the budget. */
  cutsLists?: boolean;
}

interface PricedChoice extends Choice {
  cost: number;
}

/** A line that costs less than this is printed whole or not at all. */
const MIN_CUT_TOKENS = 40;
/** Kept free beside a line that is cut, for the counts of what follows it. */
const COUNT_RESERVE_TOKENS = 30;

/** Prints as much of `tops` as fits in the budget. When not even a count of it all fits, that count is the result. */
export function printView(tops: readonly Part[], options: ViewOptions): Passage {
  const { budget, inView, style = {} } = options;
  if (budget === Number.POSITIVE_INFINITY) {
    const lines = [...(options.wanted ?? linesOf(tops))];
    return printChoices(
      tops,
      lines.map((part) => ({ part, text: lineOf(part, style) })),
      options,
    );
  }
  const enters = options.cutsLists ? withoutTails(inView, options.keep) : undefined;
  const whole = options.wanted ? undefined : printWhole(tops, options, enters);
  if (whole) return whole;

  const choices = choose(options.wanted ?? byPriority(tops, inView, true, options.keep, enters), options, tops);
  let printed = printChoices(tops, choices, options);
  for (let excess = costOf(printed) - budget; excess > 0 && choices.length > 0; excess = costOf(printed) - budget) {
    // A line that goes may take a count with it, so drop less than seems needed and look again.
    for (let dropped = 0; dropped < excess / 2 && choices.length > 0; ) dropped += choices.pop()?.cost ?? 0;
    printed = printChoices(tops, choices, options);
  }
  const chosen = new Set(choices.map(({ part }) => part.node));
  const missed = [...linesInView(tops, inView)].filter(({ node }) => !chosen.has(node)).length;
  return { ...printed, missed };
}

/** All of `tops` with nothing cut, if that fits. */
export function printWhole(tops: readonly Part[], options: ViewOptions, enters?: Filter): Passage | undefined {
  const choices: Choice[] = [];
  // Hardly any text has more characters to a token than this, which tells a large page without counting it.
  let characters = 8 * options.budget;
  for (const part of linesOf(tops, enters)) {
    const text = lineOf(part, options.style);
    characters -= text.length + 8;
    if (characters < 0) return undefined;
    choices.push({ part, text });
  }
  const printed = printChoices(tops, choices, options);
  return costOf(printed) <= options.budget ? printed : undefined;
}

function choose(
  wanted: Iterable<Part>,
  { budget, style = {}, mark }: ViewOptions,
  tops: readonly Part[],
): PricedChoice[] {
  const choices: PricedChoice[] = [];
  const paidFor = new Set<TreeNode>();
  const longestLine = tops.length === 1 && tops[0]?.form === 'line' ? budget : budget / 2;
  let left = budget;
  for (const part of wanted) {
    if (paidFor.has(part.node)) continue;
    let cost = 0;
    for (let above: Part | undefined = part; above && !paidFor.has(above.node); above = above.parent) {
      paidFor.add(above.node);
      if (above.form === 'headed') cost += lineCost(indented(headerOf(above, { limit: 300 }), above.depth, mark));
    }
    const text = lineWithin(
      part,
      style,
      Math.max(MIN_CUT_TOKENS, Math.min(longestLine, left - cost - COUNT_RESERVE_TOKENS)),
    );
    cost += lineCost(indented(text, part.depth, mark));
    if (cost > left) break;
    left -= cost;
    choices.push({ part, text, cost });
  }
  return choices;
}
