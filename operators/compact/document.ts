// An observation as data: lines made of spans. Everything in `compact` builds and compares these, and only `print`
// makes a string of them.
import type { Change } from '../../model/diff.js';
import type { BrowserEvent } from '../../model/happening.js';
import type { LineInfo, NamedNode } from '../../model/observation.js';
import { clipped, quoted } from '../../model/text.js';
import { countTokens } from '../../model/tokens.js';
import type { TreeNode } from '../../model/tree.js';
import { showsRef, summarize, title } from '../wording/node.js';

/** The words that name one node, without those of its children. */
export interface Mention {
  node: TreeNode;
  text: string;
  hasRef: boolean;
}

/** Words that rely on what an earlier step printed. */
interface Pointer {
  step: number;
  text: string;
}

export type Span = string | Mention | Pointer;

/** A point in the transcript: a step, and the tokens of all the observations before it. */
export interface Moment {
  step: number;
  tokens: number;
}

/** What the agent has been told of one node. */
export interface Known {
  /** As it was then. */
  node: TreeNode;
  /** The oldest observation that the agent needs in order to know it. */
  since: Moment;
  /** None of its text was cut. */
  isWhole: boolean;
  /** It had words of its own, and was not merely implied by a shape or a neighbour. */
  isNamed: boolean;
  hasRef: boolean;
}

export interface Line extends Pick<LineInfo, 'kind' | 'mark' | 'image'> {
  depth: number;
  spans: readonly Span[];
  /** The nodes that the agent knows once it has read the line. A node that only locates another is not among them. */
  told?: readonly TreeNode[];
  /** Those of them whose text is cut. */
  cut?: readonly TreeNode[];
  /** What the line points at, in place of printing it again. */
  recalled?: readonly Known[];
  /** The record that it gives as data, with no refs. */
  record?: TreeNode;
  event?: BrowserEvent;
  /** How many lines on screen, or changes, it counts for want of budget. */
  missed?: number;
  /** It does not say just which of the earlier lines are affected, as `12 rows gone` does not. */
  isVague?: boolean;
}

/** What the agent is told about one step. */
export interface Rendering {
  kind: 'keyframe' | 'delta' | 'scoped';
  lines: Line[];
  /** If they rely on earlier views: how they read alone. */
  standalone?: Line[];
  /** How a page that was loaded again differs from the last time. */
  changes?: Change[];
}

/** Below this, nesting is no longer shown. */
export const MAX_DEPTH = 12;
const MAX_NAME_CHARS = 80;
const MAX_CACHED_LINES = 5000;
const MAX_CACHED_CHARS = 2000;

type Value = Span | readonly Span[] | number | false | undefined;

/** A template literal that keeps its spans apart. `false` and `undefined` print nothing. */
export function spans(strings: TemplateStringsArray, ...values: Value[]): Span[] {
  const result: Span[] = [];
  for (const [at, words] of strings.entries()) {
    if (words) result.push(words);
    const value = values[at];
    if (Array.isArray(value)) for (const span of value) result.push(span);
    else if (typeof value === 'number') result.push(String(value));
    else if (value) result.push(value as Span);
  }
  return result;
}

export function joined(parts: readonly (Span | readonly Span[])[], separator: string): Span[] {
  return parts.flatMap((part, at) => (at > 0 ? [separator, part] : [part])).flat();
}

export function line(kind: Line['kind'], content: string | readonly Span[], facts?: Partial<Line>): Line {
  return { kind, depth: 0, spans: typeof content === 'string' ? [content] : content, ...facts };
}

/** A line in our own words that names no node, or none if there is nothing to say. */
export const status = (words: string | false | undefined): Line[] => (words ? [line('status', words)] : []);

/** `e3` */
export const refOf = (node: TreeNode): Mention => ({ node, text: node.ref, hasRef: true });

/** `e3 textbox "Email"` */
export function titleOf(node: TreeNode, limit?: number, hasRef = showsRef(node)): Mention {
  return { node, text: title(node, limit, hasRef), hasRef: hasRef && node.role !== 'text' };
}

/** `e4 "Save"`, for a control whose role would say no more than its ref does. */
export function namedRefOf(node: TreeNode, limit: number): Mention {
  return { node, text: `${node.ref} ${quoted(node.name ?? '', limit)}`, hasRef: true };
}

/** Its title, or the start of its content if it has no name. */
export function summaryOf(node: TreeNode, limit?: number, hasRef = showsRef(node)): Mention {
  return { node, text: summarize(node, limit, hasRef), hasRef: hasRef && node.role !== 'text' };
}

export const isMention = (span: Span): span is Mention => typeof span !== 'string' && 'node' in span;
export const mentionsIn = (lines: readonly Line[]): Mention[] => lines.flatMap(({ spans }) => spans.filter(isMention));

/** The refs that the lines print beside their nodes. The one in a count does not say which line it is of. */
export function refsIn(lines: readonly Line[]): Set<string> {
  const mentions = mentionsIn(lines.filter(({ kind }) => kind !== 'count'));
  return new Set(mentions.flatMap(({ node, hasRef }) => (hasRef ? node.ref : [])));
}

/** The nodes that the lines tell of, in words or by pointing. */
export function toldIn(lines: readonly Line[]): TreeNode[] {
  return lines.flatMap(({ told = [], recalled }) => (recalled ? [...recalled.map(({ node }) => node), ...told] : told));
}

export function textOf(content: readonly Span[]): string {
  return content.reduce<string>((text, span) => text + (typeof span === 'string' ? span : span.text), '');
}

const prefixOf = ({ depth, mark }: Line): string => '  '.repeat(Math.min(depth, MAX_DEPTH)) + (mark ? `${mark} ` : '');
export const printLine = (it: Line): string => prefixOf(it) + textOf(it.spans);
export const print = (lines: readonly Line[]): string => lines.map(printLine).join('\n');

const costs = new Map<string, number>();

/** The tokens of a line with its line break. Most lines are priced more than once, and recur on the next page. */
export function costOfText(text: string): number {
  let cost = costs.get(text);
  if (cost !== undefined) return cost;
  cost = countTokens(`${text}\n`);
  if (costs.size >= MAX_CACHED_LINES) costs.clear();
  if (text.length <= MAX_CACHED_CHARS) costs.set(text, cost);
  return cost;
}

/** No token spans two lines, so the costs of lines add up. */
export const costOf = (lines: readonly Line[]): number => lines.reduce((sum, it) => sum + costOfText(printLine(it)), 0);

/** The tokens of the printed text, whose last line has no line break. */
export const tokensOf = (lines: readonly Line[]): number =>
  costOf(lines.slice(0, -1)) + countTokens(print(lines.slice(-1)));

/** What a program needs to know of a printed line. */
export function infoOf(it: Line): LineInfo {
  const { kind, mark, depth, image } = it;
  const nodes: NamedNode[] = [];
  let pointer: LineInfo['pointer'];
  let end = prefixOf(it).length;
  for (const span of it.spans) {
    const start = end;
    end += textOf([span]).length;
    if (isMention(span)) {
      const { ref, role, name = '' } = span.node;
      nodes.push([ref, role, clipped(name, MAX_NAME_CHARS), start, end, span.hasRef]);
    } else if (typeof span !== 'string') pointer = { step: span.step, start, end };
  }
  return {
    kind,
    ...(mark && { mark }),
    ...(depth > 0 && { depth: Math.min(depth, MAX_DEPTH) }),
    ...(nodes.length > 0 && { nodes }),
    ...(pointer && { pointer }),
    ...(image !== undefined && { image }),
  };
}
