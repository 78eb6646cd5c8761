import type { ObserveOptions } from '../../../model/action.js';
import { isText } from '../../../model/node-kinds.js';
import type { Scan } from '../../../model/scan.js';
import { groupBy } from '../../../model/sequence.js';
import { choicesIn } from '../../../model/target/choices.js';
import { inputAfter, isField } from '../../../model/target/labels.js';
import { pagerAmong } from '../../../model/target/nearest.js';
import { folded as foldedWords } from '../../../model/target/words.js';
import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { counted } from '../../wording/node.js';
import { type Listing, listingsIn, unreadWords } from '../../wording/scan.js';
import { listWithin } from '../budget.js';
import { costOf, type Line, line, refOf, spans, status, summaryOf, titleOf } from '../document.js';
import { contentLine, wordsOfLine } from '../layout/line.js';
import { measure } from '../layout/measure.js';
import { lineParts, type Part, topPart } from '../layout/parts.js';
import { holderOf, type Scene } from '../scene.js';
import { columnLines, columnsOfLine, columnsOfRow } from './found-columns.js';

/** A search is a cheap way to a ref. Three times this is spent if that gives every place, since another call costs more. */
const FIND_BUDGET = 300;
const MAX_WHOLE_LINE_CHARS = 200;
const CONTEXT_CHARACTERS = 40;
const MAX_VALUE_CHARS = 80;
/** No more than this are printed in a search's usual budget. */
const MAX_HEADED_PLACES = 50;

interface Place {
  text: string;
  /** Each phrase is the words of an alternative that it was found by. */
  print(phrases: string[][]): Line;
  /** The lines of a long text, which stand for it if any of them has a match. */
  lines?: Place[];
  isUndrawnRow?: boolean;
  /** The line that names its columns, if it is a row of a table or a line of delimited values. */
  columns?: string | undefined;
}

/** As a model would type it: no accents, and one kind of dash and of quote. */
const folded = (text: string): string =>
  foldedWords(text.normalize('NFD').replace(/[\u0300-\u036f]/g, '')).replace(/[\p{Pd}−]/gu, '-');

/** Markup splits words, so spaces are ignored. */
const squeezed = (text: string): string => folded(text).replace(/\s+/g, '');
/** A heading that can be clicked may have its section folded, though it does not say so. */
function isClosed({ role, control, expanded, selected }: TreeNode): boolean {
  if (role === 'tab') return !selected;
  if (role === 'heading') return control === true && !expanded;
  return expanded === false && role !== 'combobox';
}

const textsOf = ({ name, label, value, placeholder, message, options = [] }: TreeNode): string[] =>
  [name, label, value, placeholder, message, ...options].flatMap((text) => text || []);

/** The lines that hold the phrase, or failing that all its words, each with a ref and its heading. */
export function find(
  roots: readonly TreeNode[],
  scene: Scene,
  { find: phrase = '', maxTokens }: ObserveOptions,
  allowed: number,
  scans: readonly Scan[],
): Line[] {
  const listings = listingsIn(roots, scene.tree, scans);
  const all = [...placesIn(roots, scene, listings), ...listings.flatMap(undrawnRows)];
  const offered = choicesIn(phrase);
  const literal = placesWith(phrase, all);
  const byChoice = literal.length > 0 ? [literal] : offered.map((it) => placesWith(it, all));
  // A place that has several of the alternatives is the likeliest answer.
  const places = Array.from(
    groupBy(byChoice.flat(), ({ place }) => place),
    ([place, hits]) => ({ place, phrases: hits.map(({ words }) => words) }),
  ).sort((a, b) => b.phrases.length - a.phrases.length);

  const unread = listings.flatMap((it) =>
    unreadWords(it).map((words) => line('status', spans`${refOf(it.node)}: ${words}`)),
  );
  const where = unread.length > 0 ? ' in what was read' : '';
  const notFound = (words: string): Line[] => {
    const nodes = roots.flatMap((root) => [...descendants(root)]);
    const closed = nodes.some(isClosed) && '; collapsed parts were not read';
    const pager = pagerAmong(nodes, scene.tree);
    const more = pager && spans`; ${titleOf(pager, 30)} may lead to more`;
    return [line('status', spans`${quoted(words, 60)} not found${where}${closed}${more}`)];
  };
  if (places.length === 0) return [...notFound(phrase), ...unread];
  const missing = literal.length > 0 ? [] : offered.filter((_, at) => byChoice[at]?.length === 0);
  const head = [
    ...(missing.length > 0 ? notFound(missing.join('|')) : []),
    ...status(`${counted(places.length, 'place')}${where}:`),
    ...columnLines(places.slice(0, MAX_HEADED_PLACES).map(({ place }) => place.columns)),
  ];
  const hint = status(
    places.some(({ place }) => place.isUndrawnRow) && "a target with an undrawn row's words scrolls to it",
  );
  function* lines(): Generator<Line> {
    for (const { place, phrases } of places) yield place.print(phrases);
  }
  const rest = (count: number): Line => line('count', `… ${count} more: add words, or raise max-tokens`);
  const within = (budget: number): Line[] =>
    listWithin(lines(), places.length, Math.min(allowed, budget) - costOf([...head, ...hint, ...unread]), rest);
  const most = within(maxTokens === undefined ? 3 * FIND_BUDGET : allowed);
  const isCut = maxTokens === undefined && most.at(-1)?.kind === 'count';
  return [...head, ...(isCut ? within(FIND_BUDGET) : most), ...hint, ...unread];
}

/** Each with the words that it was found by. */
function placesWith(phrase: string, all: Place[]): { place: Place; words: string[] }[] {
  const words = phrase.split(/\s+/).filter(Boolean).map(squeezed);
  const holding = (among: Place[], needles: string[]): Place[] =>
    among
      .filter(({ text }) => needles.every((needle) => squeezed(text).includes(needle)))
      .flatMap((place) => {
        const lines = holding(place.lines ?? [], needles);
        return lines.length > 0 ? lines : place;
      });
  // A label and its value often have a line each.
  const pairs = (): Place[] =>
    all.flatMap((it, at) =>
      squeezed(it.text + (all[at + 1]?.text ?? '')).includes(words.join('')) ? all.slice(at, at + 2) : [],
    );
  // A definition or a label begins with the words. A mention has them further in.
  const isMention = ({ text }: Place): boolean =>
    !squeezed(text.slice(0, 2 * phrase.length)).startsWith(words[0] ?? '');
  let found = holding(all, [words.join('')]);
  if (found.length === 0) found = holding(all, words);
  if (found.length === 0 && words.length > 1) found = [...new Set(pairs())];
  return [...found.filter((place) => !isMention(place)), ...found.filter(isMention)].map((place) => ({ place, words }));
}

function placesIn(roots: readonly TreeNode[], scene: Scene, listings: Listing[]): Place[] {
  const places: Place[] = [];
  const headsSeen = new Set<TreeNode>();
  // That a line is under the page's one title says nothing of where it is.
  const [title, otherTitle] = [...descendants(scene.tree.root)].filter(
    ({ role, level }) => role === 'heading' && level === 1,
  );
  let last: TreeNode | undefined;
  const add = (part: Part, nodes: TreeNode[], heading = last): void => {
    const read = nodes.map((node) => {
      const scan = listings.find((it) => it.node.ref === node.ref)?.scan;
      return scan?.text ? { node: { ...node, value: scan.text }, scan } : { node };
    });
    const text = read.flatMap(({ node }) => textsOf(node)).join(' ');
    const lines =
      text.length > MAX_WHOLE_LINE_CHARS || read.some(({ scan }) => scan)
        ? read.flatMap((it) => linesOfText(it, scene))
        : [];
    if (!text) return;
    places.push({
      text,
      lines,
      print: (phrases) => placeLine(part, heading, text, phrases, scene),
      get columns() {
        return columnsOfRow(part.node, scene.tree);
      },
    });
  };
  for (const own of lineParts(roots.map((root) => topPart(root, scene.tree, false)))) {
    for (let part = own.parent; part && !headsSeen.has(part.node); part = part.parent) {
      headsSeen.add(part.node);
      add(part, [part.node]);
    }
    add(own, [...descendants(own.node)]);
    if (own.node.role === 'heading') last = own.node === title && !otherTitle ? undefined : own.node;
  }
  return places;
}

function linesOfText({ node, scan }: Listing, { tree }: Scene): Place[] {
  const lines = (node.value ?? node.name)?.split('\n') ?? [];
  // What an editor has drawn may begin anywhere in its text.
  const number = (at: number): string => (node.partial && !scan ? '' : ` ${(scan?.skipped ?? 0) + at + 1}`);
  const holder = (): TreeNode => holderOf(tree.all([node.ref]), tree);
  const first = number(0) === ' 1' ? lines[0] : undefined;
  return (lines.length > 1 ? lines : []).map((text, at) => ({
    text,
    get columns() {
      return first ? columnsOfLine(first, text) : undefined;
    },
    print: (phrases) =>
      line('content', spans`line${number(at)} of ${refOf(holder())}: ${excerpt(text.trim(), phrases)}`),
  }));
}

function undrawnRows({ node, scan }: Listing): Place[] {
  return (scan?.rows ?? []).flatMap((row, at) => {
    if (!scan || scan.drawn.includes(at)) return [];
    const texts = [...descendants(row)].flatMap(textsOf);
    const text = texts.join(' ');
    const told = (phrases: string[][]): string =>
      text.length > MAX_WHOLE_LINE_CHARS ? excerpt(text, phrases) : texts.map((it) => quoted(it)).join(' ');
    const print = (phrases: string[][]): Line =>
      line('content', spans`undrawn row ${scan.skipped + at + 1} of ${refOf(node)}: ${told(phrases)}`);
    return { text, print, isUndrawnRow: true };
  });
}

function placeLine(
  part: Part,
  heading: TreeNode | undefined,
  text: string,
  phrases: string[][],
  { tree }: Scene,
): Line {
  const { node, form, parent } = part;
  const under = heading && node.role !== 'heading' && spans` under ${summaryOf(heading, 40, true)}`;
  if (form !== 'line' || node.role === 'heading')
    return line('content', spans`${summaryOf(node, 100, true)}${under}`, { told: [node] });
  // One ref up from a line of prose is the paragraph or definition that the agent will want to read.
  const isAlone = node.role === 'row' || !parent || measure(parent.node).lines > 40;
  const holder = refOf(isAlone ? node : holderOf([parent.node], tree));
  if (text.length > MAX_WHOLE_LINE_CHARS) {
    const [field, other] = [...descendants(node)].filter(isField);
    const within = node.control ? summaryOf(node) : field && !other ? spans`the line of ${titleOf(field, 40)}` : holder;
    return line('content', spans`${excerpt(text, phrases)} in ${within}${under}`);
  }
  const isLabel = phrases.some((words) => squeezed(text).replace(/:$/, '') === words.join(''));
  const value = (isLabel ? valueAfter(node, tree) : undefined) ?? inputAfter(node, tree);
  const own = spans`${wordsOfLine(node, {})}${value && spans` ${wordsOfLine(value, {})}`}`;
  return contentLine(
    spans`${own}${!node.control && spans` in ${holder}`}${under}`,
    value ? [node, value] : [node],
    node,
  );
}

/** Who looks for a label wants what follows it. */
function valueAfter(label: TreeNode, tree: TreeIndex): TreeNode | undefined {
  const next = isText(label) ? tree.parentOf(label)?.children?.[tree.positionOf(label) + 1] : undefined;
  const fits = next && measure(next).lines <= 2 && measure(next).characters <= MAX_VALUE_CHARS;
  return fits && next.role !== 'heading' && next.name !== label.name ? next : undefined;
}

function excerpt(text: string, phrases: string[][]): string {
  return text.length <= MAX_WHOLE_LINE_CHARS ? quoted(text) : phrases.map((words) => around(text, words)).join(' ');
}

function around(text: string, words: string[]): string {
  const lower = folded(text);
  const at = [words.join(' '), ...words].map((needle) => lower.indexOf(needle)).find((index) => index >= 0) ?? 0;
  const start = Math.max(0, at - CONTEXT_CHARACTERS);
  const limit = at - start + words.join(' ').length + 2 * CONTEXT_CHARACTERS;
  return quoted(`${start > 0 ? '…' : ''}${text.slice(start)}`, limit);
}
