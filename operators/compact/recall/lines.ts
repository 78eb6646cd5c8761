// The lines of a page, and how a later text points at them.
import { REF_PATTERN } from '../../../model/ref.js';
import { maskDigits, quoted } from '../../../model/text.js';
import { figuresAreChurn } from '../../wording/churn.js';
import type { Passage } from '../passage.js';
import type { Scene } from '../scene.js';

export interface Line {
  indent: string;
  text: string;
  /** Equal for two lines that differ only by churn. */
  key: string;
  /** When it was last printed in full. Absent for a line that is yet to be told. */
  printed?: Moment;
}

/** A point in the transcript: a step, and the tokens of all the observations before it. */
export interface Moment {
  step: number;
  tokens: number;
}

/** Some lines as they are printed, and the earlier lines that they lean on, by the line that each stands for. */
export interface Account {
  lines: string[];
  recalled: Map<Line, Line>;
}

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const A_REF = new RegExp(`\\b${REF_PATTERN}\\b`);
const UP_TO_FIRST_NAME = /^([^"]*"(?:[^"\\]|\\u....|\\.){0,24})("?)/u;

export function linesOf({ lines, named }: Passage, { tree }: Scene): Line[] {
  const churn = new Set(named.filter((node) => figuresAreChurn(node, tree)).map(({ name = '' }) => quoted(name)));
  return lines.map((line) => {
    const text = line.trimStart();
    const key = churn.size > 0 ? text.replace(QUOTED, (it) => (churn.has(it) ? maskDigits(it) : it)) : text;
    return { indent: line.slice(0, -text.length), text, key };
  });
}

/** Two lines with the same first ref are one line, which may have changed. A count of what is left out has none. */
export function firstRefOf({ text }: Line): string | undefined {
  return text.startsWith('…') ? undefined : A_REF.exec(text.replace(QUOTED, ''))?.[0];
}

/** The beginning of a line, and which one is meant if earlier lines of its page begin alike. */
export function handleOf(page: readonly Line[], at: number): string {
  const { text } = page[at] as Line;
  const [, start, closed] = UP_TO_FIRST_NAME.exec(text) ?? [];
  const prefix = start === undefined ? text.split(' ', 6).join(' ') : start + closed;
  const count = page.slice(0, at + 1).filter((line) => line.text.startsWith(prefix)).length;
  return `${prefix}${start !== undefined && !closed ? '…"' : ''}${count > 1 ? ` (no. ${count})` : ''}`;
}

/** The lines from `start` to `last`, both included. */
export function spanOf(page: readonly Line[], start: number, last: number): string {
  const first = handleOf(page, start);
  if (last > start) return `${first} to ${handleOf(page, last)}`;
  return first.length < (page[start] as Line).text.length ? `${first} …` : first;
}
