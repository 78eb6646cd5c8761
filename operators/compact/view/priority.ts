import type { TreeNode } from '../../../model/tree.js';
import { isRegion } from '../../wording/roles.js';
import { isBundle, membersOf } from './bundle.js';
import { isCard, measure } from './measure.js';
import { childPart, childrenOf, type Filter, linesOf, linesUnder, nodesOf, type Part } from './part.js';
import { isHeaderRow } from './table.js';

/** More records than this are a long list, whose tail matters less than what stands around it. */
const LONG_LIST = 20;
const FIRST_RECORDS = 3;
/** This many lone controls come even before the viewport. */
const FIRST_LONE_CONTROLS = 8;
/** Fewer records than this off screen cost less than the look that would fetch them. */
const MIN_TAIL_RECORDS = 8;
const OUTLINE_CONTROL_LINES = 24;
const OUTLINE_HEADINGS = 12;

/** What is on screen, with the header row of each table that is. */
export function* linesInView(tops: readonly Part[], inView: ReadonlySet<string>): Generator<Part> {
  yield* linesOf(
    tops,
    (node, parent, position) => inView.has(node.ref) || Boolean(parent && position === 0 && isHeaderRow(node)),
  );
}

/** The lines under `tops`, the most needed first. A line may come more than once. */
export function* byPriority(
  tops: readonly Part[],
  inView: ReadonlySet<string>,
  fillsWithRecords: boolean,
  keep?: ReadonlySet<string>,
  fills: Filter = () => true,
): Generator<Part> {
  const lone = loneControls(tops);
  const visible = [...linesInView(tops, inView)];
  yield* lone.slice(0, FIRST_LONE_CONTROLS);
  yield* visible.slice(0, FIRST_RECORDS);
  yield* visible.filter((line) => !isInListTail(line));
  yield* visible;
  yield* lone;
  if (keep) yield* linesInView(tops, keep);
  const start = readingPoint(visible);
  const isNotTail: Filter = (node, parent, position) => !isListTail(parent, position) && fills(node, parent, position);
  if (fillsWithRecords) yield* outlineOf(tops, inView, isNotTail);
  for (const filter of fillsWithRecords ? [isNotTail, fills] : [isNotTail]) {
    for (let part = start; part?.parent; part = part.parent) yield* linesUnder(part.parent, part.position + 1, filter);
    yield* linesOf(tops, filter);
  }
}

/** Passes all but the records of a list that has many of them off screen, and toolbars there. The first records pass. */
export function withoutTails(inView: ReadonlySet<string>, keep?: ReadonlySet<string>): Filter {
  const isWanted = (node: TreeNode): boolean => membersOf(node).some(({ ref }) => inView.has(ref) || keep?.has(ref));
  const tails = new Map<TreeNode, ReadonlySet<number>>();
  const tailOf = (parent: Part): ReadonlySet<number> => {
    const isSeries = isBundle(parent.node) && parent.node.shape !== undefined;
    const tail = childrenOf(parent).flatMap((node, at) =>
      at >= FIRST_RECORDS && (isSeries || node.role === 'row') && !isWanted(node) ? at : [],
    );
    return new Set(tail.length >= MIN_TAIL_RECORDS ? tail : []);
  };
  return (node, parent, position) => {
    if (!parent) return true;
    if (node.role === 'toolbar' && measure(node).controls >= MIN_TAIL_RECORDS) return isWanted(node);
    const tail = tails.get(parent.node) ?? tailOf(parent);
    tails.set(parent.node, tail);
    return !tail.has(position);
  };
}

/** The first fields, buttons and main headings off screen: a form's end is needed more than the prose before it. */
function* outlineOf(tops: readonly Part[], inView: ReadonlySet<string>, enters: Filter): Generator<Part> {
  const taken = (holds: (node: TreeNode) => boolean, most: number): Part[] => {
    const lines: Part[] = [];
    for (const line of linesOf(tops, (node, parent, position) => holds(node) && enters(node, parent, position))) {
      if (line.node.role !== 'row' && !nodesOf(line).some(({ ref }) => inView.has(ref))) lines.push(line);
      if (lines.length === most) break;
    }
    return lines;
  };
  yield* taken((node) => measure(node).formControls > 0, OUTLINE_CONTROL_LINES);
  yield* taken((node) => measure(node).mainHeadings > 0, OUTLINE_HEADINGS);
}

function isListTail(parent: Part | undefined, position: number): boolean {
  const siblings = parent ? childrenOf(parent) : [];
  if (siblings.length <= LONG_LIST || position < FIRST_RECORDS) return false;
  const { role, control } = siblings[position] as TreeNode;
  const isOneOfMany =
    Boolean(control) && siblings[position - FIRST_RECORDS]?.role === role && siblings[position - 1]?.role === role;
  return (
    role === 'row' || role === 'listitem' || isOneOfMany || (isCard(siblings, position) && !siblings[position]?.inline)
  );
}

function isInListTail(line: Part): boolean {
  for (let part: Part | undefined = line; part; part = part.parent)
    if (isListTail(part.parent, part.position)) return true;
  return false;
}

/** The line of each region's only control. */
function loneControls(tops: readonly Part[]): Part[] {
  const lines: Part[] = [];
  const queue = tops.filter(({ node }) => measure(node).loneControls > 0);
  for (const part of queue) {
    if (part.form === 'line' || (isRegion(part.node) && measure(part.node).controls === 1)) {
      lines.push(...linesOf([part], (node) => measure(node).controls > 0));
      continue;
    }
    for (const [position, child] of childrenOf(part).entries()) {
      if (measure(child).loneControls > 0) queue.push(childPart(part, position));
    }
  }
  return lines;
}

/** Where reading continues: the last visible line of the page's largest part, rather than of a fixed bar. */
function readingPoint(visible: readonly Part[]): Part | undefined {
  const sizeAround = (line: Part): number => {
    let size = 0;
    for (let part: Part | undefined = line; part?.parent; part = part.parent) size += measure(part.node).nodes;
    return size - measure(line.node).nodes;
  };
  const sizes = visible.map(sizeAround);
  return visible[sizes.lastIndexOf(sizes.reduce((a, b) => Math.max(a, b), 0))];
}
