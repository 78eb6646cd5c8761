import type { TreeNode } from '../../../model/tree.js';
import { showsRef } from '../../wording/node.js';
import { lineCost, type Passage, passage } from '../passage.js';
import { holderOf } from '../scene.js';
import type { Step } from './entry.js';

/** Past this many, those off screen are only counted. */
const MAX_LISTED_REFS = 12;

/** Tells the new refs of elements that the agent knows by refs that no longer work. */
export function successorPassage(
  successors: Record<string, string>,
  { after, memory }: Step,
  told: ReadonlySet<TreeNode>,
  budget: number,
): Passage {
  const pairs = Object.entries(successors).flatMap(([old, ref]) => {
    const node = after.tree.get(ref);
    return node && showsRef(node) && memory.wasPrinted(old) && !told.has(node) ? [{ old, node }] : [];
  });
  if (pairs.length === 0) return passage();
  const holder = holderOf(
    pairs.map(({ node }) => node),
    after.tree,
  );
  const listed = pairs.length > MAX_LISTED_REFS ? pairs.filter(({ node }) => after.inView.has(node.ref)) : [...pairs];
  const write = (): string => {
    const rest = pairs.length - listed.length;
    const words = listed.map(({ old, node }) => `${old}→${node.ref}`).join(' ');
    return `new refs: ${[words, rest > 0 && `… ${rest} more in ${holder.ref}`].filter(Boolean).join(' ')}`;
  };
  while (listed.length > 0 && lineCost(write()) > budget) listed.length = Math.floor(listed.length * 0.8);
  return { lines: [write()], named: listed.map(({ node }) => node), missed: 0 };
}
