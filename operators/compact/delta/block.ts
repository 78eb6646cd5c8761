import type { Change } from '../../../model/diff.js';
import type { TreeNode } from '../../../model/tree.js';
import { costOf, joined, lineCost, type Passage, passage } from '../passage.js';
import { linesOf, type Part } from '../view/part.js';
import { byPriority, linesInView } from '../view/priority.js';
import { printView, printWhole, type ViewOptions } from '../view/view.js';
import { wholeCost } from '../view/whole-cost.js';
import type { Entry, Step } from './entry.js';

export interface Block {
  changes: Change[];
  /** The content, said briefly or in full. */
  tops(isBrief: boolean): Part[];
  holder: TreeNode;
  /** A line of its own before the content. */
  heading?: string;
  mark?: string;
  /** Goes at the end of the first line. */
  place?: string;
  /** The agent has had the content before, so what is off screen is only counted. */
  onlyInView?: boolean;
}

/** When none of a long list is on screen, this much of it is printed. */
const SAMPLE_LINES = 5;
/** Content that costs less than this is printed whole, on screen or not. */
const MAX_UNSAMPLED_TOKENS = 120;
const LONG_LIST = 20;

/** An entry that prints part of the page. */
export function blockEntry(block: Block, { after: { inView } }: Step): Entry {
  const { changes, holder, heading, mark, onlyInView } = block;
  const inFull = block.tops(false);
  const brief = block.tops(true);
  const place = block.place ? ` (${block.place})` : '';
  const opening = passage(...(heading === undefined ? [] : [heading]));
  const overhead = costOf(opening) + (place ? lineCost(place) : 0);
  const whole = inFull.reduce((sum, top) => sum + wholeCost(top) + 2, 0);
  const isSampled = onlyInView && whole > MAX_UNSAMPLED_TOKENS;

  const content = (budget: number): Passage => {
    const tops = Number.isFinite(budget) ? brief : inFull;
    const options: ViewOptions = { budget, inView, holder, mark };
    if (isSampled) return printView(tops, { ...options, wanted: sample(tops, inView) });
    const isLongList = inFull.length > LONG_LIST && isSeries(inFull);
    const wanted = isLongList ? sample(tops, inView) : byPriority(tops, inView, false);
    // What a shape saves on a long list is not spent on more of its rows off screen.
    const all = isLongList && whole > budget ? undefined : printWhole(tops, options);
    return all ?? printView(tops, { ...options, wanted });
  };
  return {
    changes,
    anchor: holder,
    inView: inFull.some(({ node }) => inView.has(node.ref)),
    cost: overhead + (isSampled ? costOf(content(Number.POSITIVE_INFINITY)) : whole),
    isTruncatable: true,
    print(budget) {
      const printed = content(budget - overhead);
      return joined([
        opening,
        { ...printed, lines: printed.lines.map((line, at) => (at === 0 ? line + place : line)) },
      ]);
    },
  };
}

function isSeries(tops: readonly Part[]): boolean {
  const role = tops.at(-1)?.node.role;
  return role !== 'text' && tops.every(({ node }) => node.role === role);
}

function* sample(tops: readonly Part[], inView: ReadonlySet<string>): Generator<Part> {
  const visible = [...linesInView(tops, inView)];
  yield* visible;
  let wanted = visible.length > 0 ? 0 : SAMPLE_LINES;
  for (const line of linesOf(tops)) {
    if (wanted-- <= 0) return;
    yield line;
  }
}
