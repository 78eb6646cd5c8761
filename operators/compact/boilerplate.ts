import { descendants, type TreeNode } from '../../model/tree.js';
import { title } from '../wording/node.js';
import { isText } from '../wording/roles.js';
import type { Memory } from './memory.js';
import { headOf } from './view/line.js';
import { measure } from './view/measure.js';
import type { Part, Placeholder } from './view/part.js';

const BOILERPLATE_ROLES = new Set(['banner', 'navigation', 'contentinfo', 'complementary']);
const MAX_BOILERPLATE_NODES = 1000;
const MIN_BOILERPLATE_CHARS = 30;
const MIN_LINKS = 5;
/** Boilerplate is near the root of the tree, so the search stops here. */
const MAX_SEARCHED_NODES = 2000;

/** Replaces with one line each header, menu or footer that the agent read in full on the page before. */
export function boilerplateOf(previous: TreeNode, memory: Memory): Placeholder {
  const known = new Set<string>();
  const queue = [previous];
  for (const node of queue) {
    if (isBoilerplate(node) && wasRead(node, memory)) known.add(wording(node));
    if (node.role === 'main') continue;
    for (const child of node.children?.slice(0, MAX_SEARCHED_NODES - queue.length) ?? [])
      if (child.children) queue.push(child);
  }
  return (part) =>
    known.size > 0 && isBoilerplate(part.node) && !isInMain(part) && known.has(wording(part.node))
      ? `${title(part.node, 60, true)} as on the last page`
      : undefined;
}

/** A field has a new ref that the agent is likely to need, so a part that holds one is never folded. */
function isBoilerplate(node: TreeNode): boolean {
  if (!node.children || node.role === 'page' || node.role === 'main') return false;
  const { nodes, characters, controls } = measure(node);
  if (nodes > MAX_BOILERPLATE_NODES || characters < MIN_BOILERPLATE_CHARS) return false;
  const isLandmark = BOILERPLATE_ROLES.has(node.role);
  if (!isLandmark && controls < Math.max(MIN_LINKS, nodes / 4)) return false;
  const belongs = ({ role, control }: TreeNode): boolean =>
    role !== 'main' && (!control || role === 'link' || (isLandmark && role === 'button'));
  return [...descendants(node)].every(belongs);
}

function isInMain(start: Part): boolean {
  for (let part = start.parent; part; part = part.parent) if (part.node.role === 'main') return true;
  return false;
}

function wasRead(root: TreeNode, memory: Memory): boolean {
  return [...descendants(root)].every((node) => !(node.control || isText(node)) || memory.wasPrinted(node.ref));
}

function wording(root: TreeNode): string {
  return [...descendants(root)].map((node) => headOf(node, {}, false)).join('\n');
}
