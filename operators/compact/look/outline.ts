import { descendants, type TreeNode } from '../../../model/tree.js';
import { gist } from '../../wording/gist.js';
import { counted } from '../../wording/node.js';
import { costOf, type Passage, passage } from '../passage.js';
import { listWithin } from './list.js';

const MAX_HEADING_CHARS = 120;

/** The headings, each with the ref that expands its section. To fit the budget, the lowest levels go first. */
export function outline(
  roots: readonly TreeNode[],
  holder: TreeNode,
  budget: number,
  depth = Number.POSITIVE_INFINITY,
): Passage {
  const headings = roots.flatMap((root) => [...descendants(root)].filter(({ role }) => role === 'heading'));
  if (headings.length === 0) return passage('no headings');
  const levelOf = ({ level = 2 }: TreeNode): number => level;
  const levels = [...new Set(headings.map(levelOf))].sort((a, b) => a - b).slice(0, Math.max(1, depth));
  const linesDownTo = (level: number): string[] =>
    headings.filter((heading) => levelOf(heading) <= level).map((heading) => gist(heading, MAX_HEADING_CHARS, true));
  const rest = (count: number): string => `… ${counted(count, 'more heading')} in ${holder.ref}`;

  const fits = (level: number): boolean => {
    const lines = linesDownTo(level);
    return costOf({ lines: lines.length < headings.length ? [...lines, rest(headings.length)] : lines }) <= budget;
  };
  // A single h1 is useless as an outline, so the second level is included even if it must be cut.
  const first = linesDownTo(levels[0] ?? 0).length > 1 ? 0 : 1;
  const lines = linesDownTo(levels.slice(first).findLast(fits) ?? levels[first] ?? levels[0] ?? 0);
  return listWithin(
    lines.map((line) => passage(line)),
    headings.length,
    budget,
    rest,
  );
}
