import type { TreeNode } from '../../../model/tree.js';
import type { Style } from '../../wording/node.js';
import { isRegion } from '../../wording/roles.js';
import type { Passage } from '../passage.js';
import { membersOf } from './bundle.js';
import { gapLine, isShorterThanItsCount, linesIn } from './gap.js';
import { headerOf, headOf } from './line.js';
import { childPart, childrenOf, depthIn, MAX_INDENT_DEPTH, nodesOf, type Part } from './part.js';

/** A line that is to be printed. */
export interface Choice {
  part: Part;
  text: string;
}

export interface PrintOptions {
  /** The node whose ref expands what is left out between the top parts. */
  holder: TreeNode;
  style?: Style;
  /** Stands before each outermost line. */
  mark?: string;
  /** False leaves out the counts of what is not chosen, for a caller that accounts for that itself. */
  counts?: boolean;
}

interface Frame {
  part?: Part;
  nodes: readonly TreeNode[];
  next: number;
}

/** Left-out nodes that follow one another. `level` is the place in the stack of the frame that holds them all. */
interface Gap {
  nodes: TreeNode[];
  depth: number;
  level: number;
  holder: TreeNode;
}

/** This many left-out regions get a line each, so that the agent knows what the page has. */
const MAX_NAMED_REGIONS = 6;

export function indented(text: string, depth: number, mark = ''): string {
  return depth === 0 ? mark + text : '  '.repeat(Math.min(depth, MAX_INDENT_DEPTH)) + text;
}

/** Prints the chosen lines in reading order under their containers, and counts the rest where it stood. */
export function printChoices(tops: readonly Part[], choices: readonly Choice[], options: PrintOptions): Passage {
  const { style, mark, counts = true } = options;
  const texts = new Map(choices.map(({ part, text }) => [part.node, text]));
  const opened = ancestorsOf(choices);
  const result: Passage = { lines: [], named: [], missed: 0 };
  const stack: Frame[] = [{ nodes: tops.map(({ node }) => node), next: 0 }];
  let gap: Gap | undefined;
  let namedRegions = 0;
  let lowestLevel = 0;

  const closeGap = (): void => {
    if (!gap) return;
    const [only] = gap.nodes;
    if (gap.nodes.length === 1 && only && isShorterThanItsCount(only)) {
      result.lines.push(indented(headOf(only, style), gap.depth, mark));
      result.named.push(only);
    } else if (linesIn(gap.nodes) > 0) result.lines.push(indented(gapLine(gap.nodes, gap.holder), gap.depth, mark));
    gap = undefined;
  };
  const leaveOut = (node: TreeNode, { part }: Frame): void => {
    const depth = part ? depthIn(part) : (tops[0]?.depth ?? 0);
    const standsAlone = isRegion(node) && node.role !== 'article' && namedRegions++ < MAX_NAMED_REGIONS;
    if (standsAlone || gap?.depth !== depth) closeGap();
    gap ??= { nodes: [], depth, level: stack.length - 1, holder: part?.node ?? options.holder };
    if (gap.nodes.length > 0 && lowestLevel < gap.level) {
      gap.level = lowestLevel;
      gap.holder = stack[lowestLevel]?.part?.node ?? options.holder;
    }
    lowestLevel = gap.level;
    for (const member of membersOf(node)) gap.nodes.push(member);
    if (standsAlone) closeGap();
  };
  const print = (part: Part, text: string): void => {
    closeGap();
    result.lines.push(indented(text, part.depth, mark));
    if (part.placeholder !== undefined) result.recalled = [...(result.recalled ?? []), part.node];
    else for (const node of nodesOf(part)) result.named.push(node);
  };

  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const position = frame.next++;
    const node = frame.nodes[position];
    if (!node) {
      stack.pop();
      lowestLevel = Math.min(lowestLevel, stack.length - 1);
    } else if (texts.has(node) || opened.has(node)) {
      const part = frame.part ? childPart(frame.part, position) : (tops[position] as Part);
      if (part.form !== 'bare')
        print(part, texts.get(node) ?? headerOf(part, { ...style, limit: style?.limit ?? 300 }));
      if (part.form !== 'line') stack.push({ part, nodes: childrenOf(part), next: 0 });
    } else if (counts) leaveOut(node, frame);
  }
  closeGap();
  return result;
}

function ancestorsOf(choices: readonly Choice[]): Set<TreeNode> {
  const ancestors = new Set<TreeNode>();
  for (const choice of choices) {
    for (let part = choice.part.parent; part && !ancestors.has(part.node); part = part.parent) ancestors.add(part.node);
  }
  return ancestors;
}
