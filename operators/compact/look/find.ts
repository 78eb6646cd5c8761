import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { gist } from '../../wording/gist.js';
import { counted } from '../../wording/node.js';
import { joined, lineCost, type Passage, passage } from '../passage.js';
import { holderOf, type Scene } from '../scene.js';
import { lineOf } from '../view/line.js';
import { measure } from '../view/measure.js';
import { linesOf, type Part, topPart } from '../view/part.js';
import { listWithin } from './list.js';

/** A search is a cheap way to a ref, so it spends no more than this unless the look sets its own budget. */
export const FIND_BUDGET = 300;
const MAX_WHOLE_LINE_CHARS = 200;
const CONTEXT_CHARACTERS = 40;

interface Place {
  line: Part;
  /** The last heading before it. */
  heading?: TreeNode;
  text: string;
}

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Markup splits words, so spaces are ignored. */
const squeezed = (text: string): string => folded(text).replace(/\s+/g, '');

/** The lines that hold the phrase, or failing that all its words, each with a ref and its heading. */
export function find(roots: readonly TreeNode[], phrase: string, scene: Scene, budget: number): Passage {
  const all = placesIn(roots, scene);
  const words = phrase.split(/\s+/).filter(Boolean).map(squeezed);
  const holding = (needles: string[]): Place[] =>
    all.filter(({ text }) => needles.every((needle) => squeezed(text).includes(needle)));
  const exact = holding([words.join('')]);
  // A definition or a label begins with the words. A mention has them further in.
  const isMention = ({ text }: Place): boolean =>
    !squeezed(text.slice(0, 2 * phrase.length)).startsWith(words[0] ?? '');
  const found = exact.length > 0 ? exact : holding(words);
  const places = [...found.filter((place) => !isMention(place)), ...found.filter(isMention)];
  if (places.length === 0) return passage(`${quoted(phrase, 60)} not found`);

  const head = `${counted(places.length, 'place')}:`;
  const passages = function* (): Generator<Passage> {
    for (const place of places) yield placePassage(place, words, scene);
  };
  const rest = (count: number): string => `… ${count} more: add words, or allow more tokens`;
  return joined([passage(head), listWithin(passages(), places.length, budget - lineCost(head), rest)]);
}

function placesIn(roots: readonly TreeNode[], { tree }: Scene): Place[] {
  const places: Place[] = [];
  const headsSeen = new Set<TreeNode>();
  let heading: TreeNode | undefined;
  const add = (line: Part, nodes: TreeNode[]): void => {
    const text = nodes
      .flatMap(({ name, value, placeholder, message, options = [] }) => [name, value, placeholder, message, ...options])
      .filter(Boolean)
      .join(' ');
    if (text) places.push({ line, heading, text });
  };
  for (const line of linesOf(roots.map((root) => topPart(root, tree, undefined, false)))) {
    for (let part = line.parent; part && !headsSeen.has(part.node); part = part.parent) {
      headsSeen.add(part.node);
      add(part, [part.node]);
    }
    add(line, [...descendants(line.node)]);
    if (line.node.role === 'heading') heading = line.node;
  }
  return places;
}

function placePassage({ line, heading, text }: Place, words: string[], { tree }: Scene): Passage {
  const { node, form } = line;
  const under = heading && node.role !== 'heading' ? ` under ${gist(heading, 40, true)}` : '';
  if (form !== 'line' || node.role === 'heading') return { ...passage(gist(node, 100, true) + under), named: [node] };
  // One ref up from a line of prose is the paragraph or definition that the agent will want to read.
  const around =
    node.role === 'row' || !line.parent || measure(line.parent.node).lines > 40
      ? node
      : holderOf([line.parent.node], tree);
  if (text.length > MAX_WHOLE_LINE_CHARS)
    return passage(`${excerpt(text, words)} in ${node.control ? gist(node) : around.ref}${under}`);
  const where = node.control ? '' : ` in ${around.ref}`;
  return { ...passage(lineOf({ node, depth: 0 }) + where + under), named: [...descendants(node)] };
}

function excerpt(text: string, words: string[]): string {
  const lower = folded(text);
  const at = [words.join(' '), ...words].map((needle) => lower.indexOf(needle)).find((index) => index >= 0) ?? 0;
  const start = Math.max(0, at - CONTEXT_CHARACTERS);
  return quoted(
    `${start > 0 ? '…' : ''}${text.slice(start)}`,
    at - start + words.join(' ').length + 2 * CONTEXT_CHARACTERS,
  );
}
