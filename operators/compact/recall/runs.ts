import { costOf, lineCost } from '../passage.js';
import { spanOf } from './handles.js';
import { editsOf, isVariant } from './line-edits.js';
import { type Account, isSameLine, type Line } from './lines.js';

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
  source?: Source;
}

/** Another page of the site: its lines, with one line in place of each run of them that an earlier page had. */
export function withRunsRecalled(sources: readonly Source[], lines: readonly Line[]): Account {
  const account: Account = { lines: [], recalled: new Map() };
  let previous: Source | undefined;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as Line;
    const { indent, text } = line;
    let best: Run = { lines: [indent + text], recalled: new Map(), length: 1, saved: MIN_SAVED_TOKENS };
    for (const source of sources) {
      const starts = [...source.lines.keys()].filter((start) => isVariant(source.lines[start] as Line, line));
      for (const start of starts.slice(0, MAX_TRIED_STARTS)) {
        const run = runFrom(source, start, lines.slice(at), source === previous);
        if (run && run.saved > best.saved) best = run;
      }
    }
    account.lines.push(...best.lines);
    for (const [now, old] of best.recalled) account.recalled.set(now, old);
    at += best.length;
    previous = best.source ?? previous;
  }
  return account;
}

/** A run goes on through lines that have only changed, such as by a count or a current tab, as far as that pays. */
function runFrom(source: Source, start: number, lines: readonly Line[], isNamed: boolean): Run | undefined {
  const { name, lines: earlier, isKnown } = source;
  const indent = lines[0]?.indent ?? '';
  const depth = (earlier[start] as Line).indent.length;
  let shift = indent.length - depth;
  const edits: string[][] = [];
  let [length, saved, most] = [0, 0, 0];
  for (const [at, line] of lines.entries()) {
    const old = earlier[start + at];
    if (!old || !isKnown(old) || !isVariant(old, line)) break;
    if (old.indent.length < depth && line.indent === old.indent) shift = 0;
    // A line that has moved in or out belongs to another part.
    if (line.indent.length !== old.indent.length + shift) break;
    const own = isSameLine(old, line) ? [] : editsOf(old, line).map((edit) => indent + edit);
    edits.push(own);
    saved += lineCost(line.indent + line.text) - costOf({ lines: own });
    if (saved > most) [length, most] = [at + 1, saved];
  }
  if (length === 0) return undefined;
  const changes = edits.slice(0, length).flat();
  const opening = `${indent}${isNamed ? 'likewise' : `as on ${name}`}: ${spanOf(earlier, start, start + length - 1)}${changes.length > 0 ? ', except' : ''}`;
  const recalled = new Map(lines.slice(0, length).map((line, at) => [line, earlier[start + at] as Line]));
  return { lines: [opening, ...changes], recalled, length, saved: most - lineCost(opening), source };
}
