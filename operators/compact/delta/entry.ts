import type { Change } from '../../../model/diff.js';
import type { TreeNode } from '../../../model/tree.js';
import type { Memory } from '../memory.js';
import { costOf, type Passage } from '../passage.js';
import type { Scene } from '../scene.js';

/** What a delta is written from. */
export interface Step {
  before: Scene;
  after: Scene;
  /** What the agent had been shown before this step. */
  memory: Memory;
  /** The ref of the element that was acted on. */
  target?: string;
  /** The agent has scrolled, in this step or earlier in its batch. */
  isScroll?: boolean;
  /** The refs at and under which the page changes by itself. */
  noisy: ReadonlySet<string>;
}

/** One thing that a delta has to tell. It is printed, or else counted. */
export interface Entry {
  changes: Change[];
  /** Where it is in the page after the step. Events have none. */
  anchor?: TreeNode;
  /** Whether it is, or was, on screen. */
  inView: boolean;
  /** What it costs in full. */
  cost: number;
  /** It can be printed in part. */
  isTruncatable?: boolean;
  /** It is one of many repeats, and is only counted whatever the budget. */
  isCountOnly?: boolean;
  print(budget: number): Passage;
}

export function fixedEntry(told: Passage, about: Pick<Entry, 'changes' | 'anchor' | 'inView' | 'isCountOnly'>): Entry {
  return { ...about, cost: costOf(told), print: () => told };
}

export function countOnlyEntry(changes: Change[], anchor?: TreeNode): Entry {
  return fixedEntry({ lines: [], named: [], missed: 0 }, { changes, anchor, inView: false, isCountOnly: true });
}
