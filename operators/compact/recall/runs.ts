import { groupBy } from '../../../model/sequence.js';
import { lineCost } from '../passage.js';
import { spanOf } from './handles.js';
import { type Account, changeLines, firstRefOf, type Line } from './lines.js';

/** Looking back is some trouble to a reader, so it must save this much. */
const MIN_SAVED_TOKENS = 5;
const MAX_TRIED_STARTS = 4;

export interface Source {
  /** What the text calls the page. */
  name: string;
  lines: readonly Line[];
  /** Whether the agent is taken to remember this line. */
  isKnown(line: Line): boolean;
}

interface Run extends Account {
  length: number;
  saved: number;
}

/** Another page of the site: its lines, with one line in place of each run of them that an earlier page had. */
export function withRunsRecalled(sources: readonly Source[], lines: readonly Line[]): Account {
  const starts = sources.map((source) => groupBy(source.lines.keys(), (at) => source.lines[at]?.key));
  const account: Account = { lines: [], recalled: new Map() };
  for (let at = 0; at < lines.length; ) {
    const { indent, text, key } = lines[at] as Line;
    let best: Run = { lines: [indent + text], recalled: new Map(), length: 1, saved: MIN_SAVED_TOKENS };
    for (const [index, source] of sources.entries()) {
      for (const start of starts[index]?.get(key)?.slice(0, MAX_TRIED_STARTS) ?? []) {
        const run = runFrom(source, start, lines.slice(at));
        if (run && run.saved > best.saved) best = run;
      }
    }
    account.lines.push(...best.lines);
    for (const [line, old] of best.recalled) account.recalled.set(line, old);
    at += best.length;
  }
  return account;
}

/** A run goes on through lines that have only changed, such as by a count or a current tab, and ends on an equal one. */
function runFrom({ name, lines: earlier, isKnown }: Source, start: number, lines: readonly Line[]): Run | undefined {
  const recalled = new Map<Line, Line>();
  let length = 0;
  for (const [at, line] of lines.entries()) {
    const old = earlier[start + at];
    if (!old || !isKnown(old) || (old.key !== line.key && (firstRefOf(old) ?? old) !== firstRefOf(line))) break;
    if (old.key !== line.key) continue;
    recalled.set(line, old);
    length = at + 1;
  }
  const indent = lines[0]?.indent ?? '';
  if (length === 0) return undefined;
  const changed = lines
    .slice(0, length)
    .flatMap((line, at) => (recalled.has(line) ? [] : changeLines(earlier[start + at] as Line, line)));
  const opening = `${indent}as on ${name}: ${spanOf(earlier, start, start + length - 1)}${changed.length > 0 ? ', except' : ''}`;
  const saved = [...recalled.keys()].reduce((sum, line) => sum + lineCost(line.indent + line.text), -lineCost(opening));
  return { lines: [opening, ...changed.map((line) => indent + line)], recalled, length, saved };
}
