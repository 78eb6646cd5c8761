import { descendants, type TreeNode } from '../../model/tree.js';
import { title } from '../wording/node.js';
import { isText } from '../wording/roles.js';
import type { Memory } from './memory.js';
import { headOf } from './view/line.js';
import { measure } from './view/measure.js';
import type { Part, StandIn } from './view/part.js';

const FRAME_ROLES = new Set(['banner', 'navigation', 'contentinfo', 'complementary']);
const LARGEST_NODES = 1000;
const FEWEST_CHARACTERS = 30;
const FEWEST_LINKS = 5;
/** A site's frame is near the root of the tree, so the search stops here. */
const MOST_SEARCHED = 2000;

/** Stands one line in for each part of a site's frame that the agent read in full on the page before. */
export function boilerplateOf(previous: TreeNode, memory: Memory): StandIn {
  const known = new Set<string>();
  const queue = [previous];
  for (const node of queue) {
    if (isFrame(node) && wasRead(node, memory)) known.add(wording(node));
    if (node.role === 'main') continue;
    for (const child of node.children?.slice(0, MOST_SEARCHED - queue.length) ?? [])
      if (child.children) queue.push(child);
  }
  return (part) =>
    known.size > 0 && isFrame(part.node) && !isInMain(part) && known.has(wording(part.node))
      ? `${title(part.node, 60, true)} as on the last page`
      : undefined;
}

/** A field has a new ref that the agent is likely to need, so a part that holds one is never folded. */
function isFrame(node: TreeNode): boolean {
  if (!node.children || node.role === 'page' || node.role === 'main') return false;
  const { nodes, characters, controls } = measure(node);
  if (nodes > LARGEST_NODES || characters < FEWEST_CHARACTERS) return false;
  const isLandmark = FRAME_ROLES.has(node.role);
  if (!isLandmark && controls < Math.max(FEWEST_LINKS, nodes / 4)) return false;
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
