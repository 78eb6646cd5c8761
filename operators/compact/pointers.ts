// Replaces each run of lines that an earlier view had with one line that points at it. Nodes are compared, never words.
import type { Change } from '../../model/diff.js';
import { isWrapper } from '../../model/node-kinds.js';
import { groupBy } from '../../model/sequence.js';
import { clipped, quoted } from '../../model/text.js';
import type { TreeNode } from '../../model/tree.js';
import { fieldChanges } from '../dom-diff/tree-changes.js';
import { isChurnAcrossViews } from '../wording/ages.js';
import { title } from '../wording/node.js';
import { editLine, nodeEdit } from './changes/edits.js';
import { byNameLine, continues, newRefsLine, type Successor } from './changes/new-refs.js';
import { costOf, type Known, type Line, line, type Mention, refsIn, type Span, spans } from './document.js';
import { isCrowded, soleNamed } from './layout/line.js';
import type { Scene } from './scene.js';
import { oldestOf, type View } from './transcript.js';

/** An earlier view that the text can point at. */
export interface Source {
  view: View;
  /** What the text calls it. */
  name: string;
  /** Whether the agent is taken to remember this. */
  isRemembered(known: Known): boolean;
}

/** A known node of an earlier view. Its `level` counts the containers around it that are printed. */
type Item = Known & { level: number };

/** The known nodes of a view in reading order, with a hole for each stretch that the agent was not shown. */
interface Outline extends Source {
  items: (Item | undefined)[];
  /** The positions of the items, by their ref and by their role and name. */
  positions: Map<string, number[]>;
}

interface Run {
  source: Outline;
  lines: Line[];
  /** How many of the view's lines it stands for. */
  length: number;
  saved: number;
}

/** Looking back is some trouble to a reader, so it must save this much. */
const MIN_SAVED_TOKENS = 5;
const NEW_REF_TOKENS = 5;
const MAX_STRAY_LINES = 5;
const MAX_TRIED_STARTS = 4;
/** A run is not followed once its exceptions have cost this much more than they saved. */
const MAX_LOST_TOKENS = 50;
const MAX_HANDLE_CHARS = 24;
/** No edit tells that these have gone. */
const UNTOLD_FIELDS = ['highlighted', 'caret_line', 'scrollable'] as const;

const keyOf = ({ role, name }: TreeNode): string => `${role} ${name}`;
const nodesIn = ({ told = [] }: Line): TreeNode[] => told.filter((node) => !isWrapper(node));

export function withPointers(lines: readonly Line[], scene: Scene, sources: readonly Source[]): Line[] {
  const outlines = sources.map(outlineOf);
  const withRef = refsIn(lines);
  const byName = new Set(isCrowded(scene.state.tree) ? soleNamed(scene.state.tree) : []);
  const result: Line[] = [];
  /** Templates and plain containers that a pointer has passed over. The next printed line may still need them. */
  let passed: Line[] = [];
  let previous: Outline | undefined;
  for (let at = 0; at < lines.length; ) {
    const own = lines[at] as Line;
    const first = nodesIn(own)[0] ?? nodesIn(lines[at + 1] ?? own)[0];
    let best: Run | undefined;
    for (const source of first ? outlines : []) {
      const starts = [first?.ref ?? '', keyOf(first as TreeNode)].flatMap((key) => source.positions.get(key) ?? []);
      for (const start of new Set(starts.slice(0, MAX_TRIED_STARTS))) {
        const run = runFrom(lines, at, { source, start, isNamed: source === previous, scene, withRef, byName });
        if (run && run.saved > (best?.saved ?? MIN_SAVED_TOKENS)) best = run;
      }
    }
    const covered = lines.slice(at, at + (best?.length ?? 1));
    for (const it of covered) {
      passed = passed.filter(({ depth }) => depth < it.depth);
      if (best && nodesIn(it).length === 0) passed.push(it);
    }
    result.push(...(best?.lines ?? [...passed.splice(0), own]));
    at += covered.length;
    previous = best?.source ?? previous;
  }
  return result;
}

function outlineOf(source: Source): Outline {
  const items: Outline['items'] = [];
  const stack = [{ node: source.view.state.tree, level: 0 }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, level } = next;
    const known = isWrapper(node) ? undefined : source.view.get(node.ref);
    if (known) items.push({ ...known, level });
    else if (!node.children && !isWrapper(node) && (items.length === 0 || items.at(-1))) items.push(undefined);
    for (const child of node.children?.toReversed() ?? [])
      stack.push({ node: child, level: level + (isWrapper(node) ? 0 : 1) });
  }
  const known = [...items.keys()].filter((at) => items[at]);
  const by = (key: (node: TreeNode) => string) => groupBy(known, (at) => key((items[at] as Item).node));
  return { ...source, items, positions: new Map([...by(keyOf), ...by(({ ref }) => ref)]) };
}

interface Attempt {
  source: Outline;
  /** The position in the source that the first node is matched with. */
  start: number;
  /** The last pointer named this source too. */
  isNamed: boolean;
  scene: Scene;
  /** The refs that the new view prints. */
  withRef: ReadonlySet<string>;
  /** The controls for which a name will do. */
  byName: ReadonlySet<TreeNode>;
}

/** How one line differs from what the agent knows. */
interface Match {
  recalled: Known[];
  edits: Line[];
  successors: Successor[];
}

/** A run goes on through lines whose controls have changed, such as by a count or a current tab, as far as that pays. */
function runFrom(lines: readonly Line[], first: number, attempt: Attempt): Run | undefined {
  const { source, start, scene, byName } = attempt;
  const levelOf = (node: TreeNode): number =>
    [...scene.tree.lineage(node)].slice(1).filter((it) => !isWrapper(it)).length;
  const matches: Match[] = [];
  let shift: number | undefined;
  let last: Successor | undefined;
  let [position, saved, length, most] = [start, 0, 0, 0];
  for (let own = lines[first]; own && saved > most - MAX_LOST_TOKENS; own = lines[first + matches.length]) {
    const nodes = nodesIn(own);
    const items = source.items.slice(position, position + nodes.length);
    // What a count leaves out may have changed, and so may the end of a text that is cut.
    const match = own.kind === 'count' || own.cut?.length ? undefined : matchOf(nodes, items, attempt);
    if (!match) break;
    if (nodes[0] && items[0]) {
      const moved = levelOf(nodes[0]) - items[0].level;
      shift ??= moved;
      if (moved === 0 && items[0].level < (source.items[start]?.level ?? 0)) shift = 0;
      // A line that has moved in or out belongs to another part.
      if (moved !== shift) break;
    }
    matches.push(match);
    position += nodes.length;
    saved += costOf([own]) - costOf(match.edits);
    for (const next of match.successors.filter(({ node }) => !byName.has(node))) {
      if (!continues(last, next, source.view)) saved -= NEW_REF_TOKENS;
      last = next;
    }
    // A range that ended at a container would seem to cover its content, and rows would stand under no table.
    const isHead = own.depth > (lines[first]?.depth ?? 0) && nodes.some(({ role }) => role === 'columnheader');
    if (saved > most && nodes.length > 0 && own.kind !== 'container' && !isHead)
      [length, most] = [matches.length, saved];
  }
  const taken = matches.slice(0, length);
  const recalled = taken.flatMap((it) => it.recalled);
  const range = rangeOf(source.items, start, start + recalled.length);
  if (!range) return undefined;
  const successors = taken.flatMap((it) => it.successors);
  const exceptions = taken.flatMap((it) => it.edits);
  const named = successors.filter(({ node }) => byName.has(node));
  const listed = successors.filter(({ node }) => !byName.has(node));
  if (listed.length > 0) exceptions.unshift(newRefsLine(listed, source.view));
  if (named.length > 0) exceptions.unshift(byNameLine(named, source.view));
  const pointer = { step: oldestOf(recalled).step, text: attempt.isNamed ? 'likewise' : `as on ${source.name}` };
  const opening = line('pointer', spans`${pointer}: ${range}${exceptions.length > 0 && ', except'}`, { recalled });
  const printed = [opening, ...exceptions].map((it) => ({ ...it, depth: lines[first]?.depth ?? 0 }));
  // A reader has to apply the exceptions, so a stray line or two with as many of them is printed.
  const effort = length <= MAX_STRAY_LINES ? costOf(exceptions) : 0;
  return {
    source,
    lines: printed,
    length,
    saved: costOf(lines.slice(first, first + length)) - costOf(printed) - effort,
  };
}

/** Only a node with a printed ref can be an exception, since a reader could not find any other for certain. */
function matchOf(nodes: TreeNode[], items: Outline['items'], attempt: Attempt): Match | undefined {
  const { source, scene, withRef, byName } = attempt;
  const match: Match = { recalled: [], edits: [], successors: [] };
  for (const [at, node] of nodes.entries()) {
    const item = items[at];
    if (!item?.isWhole || item.node.role !== node.role || !source.isRemembered(item)) return undefined;
    const old = item.node;
    const [hasRef, isSameRef] = [withRef.has(node.ref), old.ref === node.ref];
    const isPrinted = ({ field }: Change): boolean =>
      field === 'href'
        ? !node.name && !node.children
        : !(field === 'name' && (node.role === 'main' || isChurnAcrossViews(old, node, scene.tree)));
    const changes = old === node ? [] : fieldChanges(old, node).filter(isPrinted);
    const isAimable = item.hasRef || (item.isNamed && byName.has(node) && old.name === node.name);
    if ((hasRef && !isAimable) || UNTOLD_FIELDS.some((field) => old[field] !== node[field])) return undefined;
    // The refs of `365 clickables e7 to e371` are all told, though only two are printed.
    if (!hasRef && !isSameRef && node.control && !node.name && !node.children) return undefined;
    // Under another ref and another name, it is another control.
    if (changes.length > 0 && !(hasRef && (isSameRef || (node.name && old.name === node.name)))) return undefined;
    if (changes.length > 0) match.edits.push(editLine([nodeEdit(node, changes, { hasRef })], []));
    if ((hasRef || byName.has(node)) && item.hasRef && !isSameRef) match.successors.push({ old: item, node });
    const { since, isNamed } = item;
    match.recalled.push({ node, since, isWhole: true, isNamed, hasRef: item.hasRef && isSameRef });
  }
  return match;
}

/** `e4 "Home" to "Imprint"`: the first and the last node from `start` up to `end` that the earlier text named. */
function rangeOf(items: Outline['items'], start: number, end: number): Span[] | undefined {
  const named = items.slice(start, end).flatMap((item, at) => (item?.isNamed ? start + at : []));
  const [first, last] = [named[0], named.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  // A reader is not made to count the lists of a page.
  if (items[first]?.node.children && !items[first].hasRef && numberOf(items, first) > 1) return undefined;
  if (first === last) return [handleOf(items, first)];
  return spans`${start === 0 ? 'the top' : handleOf(items, first)} to ${end === items.length ? 'the end' : handleOf(items, last)}`;
}

/** A node by its ref, or else by its title, with a number if earlier nodes have the same. */
function handleOf(items: Outline['items'], at: number): Mention {
  const { node, hasRef } = items[at] as Item;
  if (hasRef)
    return { node, text: node.name ? `${node.ref} ${quoted(node.name, MAX_HANDLE_CHARS)}` : node.ref, hasRef };
  const number = numberOf(items, at);
  return { node, text: `${title(node, MAX_HANDLE_CHARS, false)}${number > 1 ? ` (no. ${number})` : ''}`, hasRef };
}

/** Its place among the nodes that have its title, from 1. */
function numberOf(items: Outline['items'], at: number): number {
  const key = ({ node }: Item): string => `${node.role} ${node.level} ${clipped(node.name ?? '', MAX_HANDLE_CHARS)}`;
  return items.slice(0, at + 1).filter((item) => item && key(item) === key(items[at] as Item)).length;
}
