import type { TreeNode } from '../../../model/tree.js';
import { lineCost } from '../passage.js';
import { membersOf } from './bundle.js';
import { headOf, lineOf } from './line.js';
import { childPart, type Part, topPart } from './part.js';

/** `outerLines` are not indented yet. Indenting a line costs one token, however far. */
interface Cost {
  form: Part['form'];
  isTop: boolean;
  tokens: number;
  outerLines: number;
}

const costs = new WeakMap<TreeNode, Cost>();

function knownCost({ node, form, depth }: Part): Cost | undefined {
  const cost = costs.get(node);
  return cost?.form === form && cost.isTop === (depth === 0) ? cost : undefined;
}

/** The tokens of a part printed in full, to within a token a line. Only subtrees not met before are counted. */
export function wholeCost(part: Part): number {
  if (!part.isBrief) return fullCost(part);
  const { node, depth } = part;
  const inFull = (it: TreeNode): Part => ({ ...topPart(it, undefined, undefined, false), depth });
  return membersOf(node).reduce((sum, it) => sum + fullCost(inFull(it)), 0);
}

function fullCost(top: Part): number {
  const open = (part: Part): { part: Part; cost: Cost; next: number } => ({ part, cost: ownCost(part), next: 0 });
  const stack = knownCost(top) ? [] : [open(top)];
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const { part, cost } = frame;
    if (part.form === 'line' || !part.node.children?.[frame.next]) {
      costs.set(part.node, cost);
      stack.pop();
      continue;
    }
    const child = childPart(part, frame.next);
    const known = knownCost(child);
    if (!known) {
      stack.push(open(child));
      continue;
    }
    frame.next++;
    cost.tokens += known.tokens + (part.form === 'headed' ? known.outerLines : 0);
    if (part.form === 'bare') cost.outerLines += known.outerLines;
  }
  return knownCost(top)?.tokens ?? 0;
}

function ownCost(part: Part): Cost {
  const { form, depth } = part;
  const isTop = depth === 0;
  if (form === 'bare') return { form, isTop, tokens: 0, outerLines: 0 };
  const line = form === 'line' ? lineOf(part) : headOf(part.node);
  return { form, isTop, tokens: lineCost(isTop ? line : ` ${line}`), outerLines: 1 };
}
