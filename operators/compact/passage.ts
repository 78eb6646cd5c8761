import { countTokens } from '../../model/tokens.js';
import type { TreeNode } from '../../model/tree.js';

/** Some lines of an observation, and what they tell. */
export interface Passage {
  lines: string[];
  /** The nodes that the lines name, not counting their children. */
  named: TreeNode[];
  /** The nodes that a line stands in for, because the agent has read the same before. */
  recalled?: TreeNode[];
  /** How many lines in view, and how many changes, are only counted. */
  missed: number;
}

export function passage(...lines: string[]): Passage {
  return { lines, named: [], missed: 0 };
}

export function joined(passages: readonly Passage[]): Passage {
  return {
    lines: passages.flatMap(({ lines }) => lines),
    named: passages.flatMap(({ named }) => named),
    recalled: passages.flatMap(({ recalled }) => recalled ?? []),
    missed: passages.reduce((sum, { missed }) => sum + missed, 0),
  };
}

/** With its line break. No token spans two lines, so the costs of lines add up. */
export function lineCost(line: string): number {
  return countTokens(`${line}\n`);
}

export function costOf({ lines }: Pick<Passage, 'lines'>): number {
  return lines.reduce((sum, line) => sum + lineCost(line), 0);
}

/** A budget as a number to calculate with: 0 means none. */
export function budgetOf(maxTokens: number): number {
  return maxTokens === 0 ? Number.POSITIVE_INFINITY : maxTokens;
}
