// The lines of a page, and how a later text points at them.
import { REF_PATTERN } from '../../../model/ref.js';
import { quoted } from '../../../model/text.js';
import { haveMovedOn, splitAges } from '../../wording/ages.js';
import { withoutChurn } from '../../wording/churn.js';
import type { Passage } from '../passage.js';
import type { Scene } from '../scene.js';

export interface Line {
  indent: string;
  text: string;
  /** Equal for two lines that differ only by churn. */
  key: string;
  refs: string[];
  /** When it was last printed in full. Absent for a line that is yet to be told. */
  printed?: Moment;
  /** The agent knows only some of it. So it cannot be recalled, but it must be told to have gone. */
  isPartial?: boolean;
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

export const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const A_REF = new RegExp(`\\b${REF_PATTERN}\\b`, 'g');

export function linesOf({ lines, named }: Passage, { tree }: Pick<Scene, 'tree'>): Line[] {
  const churn = new Map<string, string>();
  for (const node of named) {
    const steady = withoutChurn(node, tree);
    if (node.name && steady !== node.name) churn.set(quoted(node.name), quoted(steady));
  }
  return lines.map((line) => {
    const text = line.trimStart();
    const key = churn.size > 0 ? text.replace(QUOTED, (it) => churn.get(it) ?? it) : text;
    return { indent: line.slice(0, -text.length), text, key, refs: refsIn(text).map(([ref]) => ref) };
  });
}

/** Whether it counts the lines that are left out. */
export function isCount({ text }: Line): boolean {
  return /…(?! \d+ more characters in)/.test(text.replace(QUOTED, ''));
}

/** The refs in a line, with their places. A count of what is left out has none of its own. */
export function refsIn(text: string): RegExpExecArray[] {
  return text.startsWith('…') ? [] : [...text.replace(QUOTED, (it) => '_'.repeat(it.length)).matchAll(A_REF)];
}

export function withoutRefs({ text }: Line): string {
  return text.replace(new RegExp(`${QUOTED.source}|${A_REF.source}`, 'g'), (it) => (it.startsWith('"') ? it : ''));
}

export function isSameLine(old: Line, line: Line): boolean {
  if (old.text === line.text) return true;
  if (old.key !== line.key) return false;
  const [before, after] = [splitAges(old.text).ages, splitAges(line.text).ages];
  // With equal keys, only an age that is known by its datetime can have come or gone, as "now" does.
  return before.length !== after.length || haveMovedOn(before, after);
}
