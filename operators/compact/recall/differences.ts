import { diffArrays } from 'diff';
import { groupBy } from '../../../model/sequence.js';
import { costOf } from '../passage.js';
import { handleOf, spanOf } from './handles.js';
import { editsOf, isVariant } from './line-edits.js';
import { type Account, isCount, isSameLine, type Line, withoutRefs } from './lines.js';

/** What stays between two removals is printed again if it costs no more than this, so that a list reads as a list. */
const MAX_ISLAND_TOKENS = 25;

/**
 * The same page again, as the edits that turn its earlier lines into these: `-` went, `+` came and `~` changed. A line
 * that was `there` untold, or that has only new refs, is no news and has no mark.
 */
export function differences(earlier: readonly Line[], lines: readonly Line[], there: readonly Line[]): Account {
  const account: Account = { lines: [], recalled: new Map() };
  const hunks = hunksOf(earlier, lines);
  // Each line that was there accounts for one line now, so a second that reads the same is news.
  const unclaimed = groupBy(there, ({ key }) => key);
  const claims = (line: Line): boolean => {
    const old = unclaimed.get(line.key)?.pop();
    return old !== undefined && isSameLine(old, line);
  };
  for (const { come, isKept } of hunks) if (isKept) for (const line of come) claims(line);
  for (const { start, gone, come, isKept } of hunks) {
    if (isKept) {
      for (const [index, line] of come.entries()) {
        const old = gone[index] as Line;
        account.recalled.set(line, old);
        if (!isSameLine(old, line)) account.lines.push(...editsOf(old, line));
      }
      continue;
    }
    const anchor = earlier[start - 1];
    if (gone.length > 0) account.lines.push(`- ${spanOf(earlier, start, start + gone.length - 1)}`);
    else account.lines.push(anchor ? `after ${handleOf(earlier, start - 1, 'last')}:` : 'at the top:');
    const outermost = Math.min(...come.map(({ indent }) => indent.length));
    const wordings = new Set(gone.map(withoutRefs));
    const isNews = (line: Line): boolean => !isCount(line) && !claims(line) && !wordings.delete(withoutRefs(line));
    for (const line of come)
      account.lines.push(`${isNews(line) ? '+' : ' '} ${line.indent.slice(outermost)}${line.text}`);
  }
  return account;
}

/** Lines of the earlier page from `start` on, and those that stand in their place. */
interface Hunk {
  start: number;
  gone: Line[];
  come: Line[];
  /** They are the same lines, one for one, though some may have changed. */
  isKept: boolean;
}

function hunksOf(earlier: readonly Line[], lines: readonly Line[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [start, at] = [0, 0];
  for (const { added, removed, count } of diffArrays([...earlier], [...lines], { comparator: isVariant })) {
    const gone = added ? [] : earlier.slice(start, start + count);
    const come = removed ? [] : lines.slice(at, at + count);
    hunks.push({ start, gone, come, isKept: !added && !removed });
    [start, at] = [start + gone.length, at + come.length];
    if (!added && !removed) continue;
    const [before, island] = [hunks.at(-3), hunks.at(-2)];
    const isSmall =
      removed &&
      before?.gone.length &&
      costOf({ lines: island?.come.map(({ text }) => text) ?? [] }) <= MAX_ISLAND_TOKENS;
    const joined = hunks.splice(island && !island.isKept ? -2 : isSmall ? -3 : -1);
    hunks.push({
      start: joined[0]?.start ?? start,
      gone: joined.flatMap((hunk) => hunk.gone),
      come: joined.flatMap((hunk) => hunk.come),
      isKept: false,
    });
  }
  return hunks;
}
