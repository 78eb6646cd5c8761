import { diffArrays } from 'diff';
import { type Account, firstRefOf, handleOf, type Line, spanOf } from './lines.js';

/** The same page again, as the edits that turn its earlier lines into these: `-` went, `+` came and `~` changed. */
export function differences(earlier: readonly Line[], lines: readonly Line[]): Account {
  const account: Account = { lines: [], recalled: new Map() };
  const [olds, news] = [earlier.entries(), lines.values()];
  // A line that has only changed is found by its ref.
  const identityOf = (line: Line): string => firstRefOf(line) ?? line.key;
  /** Where the last line that stayed as it was stands, if the last edit is not right before the next. */
  let anchor: number | undefined = -1;
  for (const { added, removed, count } of diffArrays(earlier.map(identityOf), lines.map(identityOf))) {
    const gone = added ? [] : Array.from({ length: count }, () => olds.next().value as [number, Line]);
    const come = removed ? [] : Array.from({ length: count }, () => news.next().value as Line);
    if (removed) {
      const [start] = gone[0] as [number, Line];
      account.lines.push(`- ${spanOf(earlier, start, start + count - 1)}`);
      anchor = undefined;
    } else if (added) {
      if (anchor !== undefined) account.lines.push(anchor < 0 ? 'at the top:' : `after ${handleOf(earlier, anchor)}:`);
      const outermost = Math.min(...come.map(({ indent }) => indent.length));
      account.lines.push(...come.map(({ indent, text }) => `+ ${indent.slice(outermost)}${text}`));
    } else {
      for (const [index, [at, old]] of gone.entries()) {
        const line = come[index] as Line;
        if (line.key === old.key) account.recalled.set(line, old);
        else account.lines.push(`~ ${line.text}`);
        anchor = line.key === old.key ? at : undefined;
      }
    }
  }
  return account;
}
