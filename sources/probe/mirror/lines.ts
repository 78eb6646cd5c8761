import type { NodeFields } from '../../../model/tree.js';
import { idOf } from '../flat-tree.js';
import { datetimeOf } from '../read/age.js';
import { TRANSPARENT } from '../read/legibility.js';
import { PICTURE_ROLES } from '../read/role.js';
import { tidyLines } from '../read/text.js';
import { type ElementRecord, type Piece, type SemanticNode, semanticNode } from './element-record.js';

type TextPiece = Extract<Piece, { text: string }>;

/** The id of the text node that each DOM text node is part of. */
export const nodeIdOfText = new WeakMap<Text, string>();

/** Joins an element's content into nodes. `inline` says that they all stand on one line. */
export function closeLines(owner: ElementRecord, pieces: Piece[]): { nodes: SemanticNode[]; inline: boolean } {
  const lines: SemanticNode[][] = [];
  let line: SemanticNode[] = [];
  let run: TextPiece[] = [];
  /** Names are trimmed, so this is how masking can tell that a word goes on in the next node. */
  let endsInWord = false;
  const add = (node: SemanticNode | undefined, text: string): void => {
    if (node) line.push(endsInWord && line.length > 0 && /^\S/.test(text) ? { ...node, touches: true } : node);
    endsInWord = /\S/.test(text.slice(-1));
  };
  const endRun = (endsLine = false): void => {
    if (run.length > 0)
      add(textNode(owner, run, trimmed(run, line.length === 0, endsLine)), run.map(({ text }) => text).join(''));
    run = [];
  };
  const endLine = (): void => {
    endRun(true);
    if (line.length > 0) lines.push(line);
    line = [];
  };
  for (const piece of pieces) {
    if ('text' in piece) {
      if (run[0] && (run[0].struck !== piece.struck || areChips(run.at(-1) as TextPiece, piece))) endRun();
      run.push(piece);
    } else if (piece.inline) {
      endRun();
      add(piece.node, runningTextOf(piece.node));
    } else {
      endLine();
      lines.push([piece.node]);
    }
  }
  endLine();

  const [first] = lines;
  if (first && lines.length === 1) return { nodes: first, inline: first.length > 1 };
  const nodes = lines.map((nodesOfLine) => {
    const head = nodesOfLine[0] as SemanticNode;
    return nodesOfLine.length === 1
      ? head
      : semanticNode(`${head.id}-line`, owner, { role: 'group', inline: true }, nodesOfLine);
  });
  return { nodes, inline: false };
}

/** Two words that touch, each on a colour of its own, as the old and the new figure in a comparison are. */
function areChips(last: TextPiece, next: TextPiece): boolean {
  if (typeof last.source === 'string' || typeof next.source === 'string') return false;
  const [one, other] = [last.source.parentElement, next.source.parentElement];
  if (!one || !other || one.nextSibling !== other || !/^[\p{L}\p{N}]{2}/u.test(last.text.slice(-1) + next.text))
    return false;
  const [a, b] = [one, other].map((it) => getComputedStyle(it).backgroundColor);
  return a !== b && a !== TRANSPARENT && b !== TRANSPARENT;
}

/** Nothing, if its style puts a gap around it. */
function runningTextOf({ owner, children }: SemanticNode): string {
  return children.length === 0 && owner.reading?.look.flow === 'inline' ? (owner.element.textContent ?? '') : '';
}

/** Preformatted text keeps its first line's indentation, and its line breaks beside a link. */
function trimmed(run: TextPiece[], startsLine: boolean, endsLine: boolean): string {
  const text = tidyLines(run);
  const words = text.trim();
  if (!words || !run.some(({ keepsSpaces }) => keepsSpaces)) return words;
  const [lead, tail] = [text.slice(0, -text.trimStart().length), text.slice(text.trimEnd().length)];
  const fromBreak = (space: string): string => (space.includes('\n') ? space.slice(space.lastIndexOf('\n')) : '');
  return (
    (startsLine ? lead.slice(lead.lastIndexOf('\n') + 1) : fromBreak(lead)) + words + (endsLine ? '' : fromBreak(tail))
  );
}

function textNode(owner: ElementRecord, run: TextPiece[], name: string): SemanticNode | undefined {
  const lead = run.find(({ text }) => /\S/.test(text));
  if (!lead || !name) return undefined;
  const id = typeof lead.source === 'string' ? lead.source : textId(lead.source);
  const texts = run.flatMap(({ source }) => (typeof source === 'string' ? [] : [source]));
  for (const text of texts) nodeIdOfText.set(text, id);
  const fields: NodeFields = lead.struck ? { role: 'text', name, struck: true } : { role: 'text', name };
  const datetime = datetimeOf(name, texts);
  if (datetime) fields.datetime = datetime;
  return { ...semanticNode(id, owner, fields), texts };
}

/** Setting `textContent` replaces the DOM node, so an only child goes by its parent. */
function textId(text: Text): string {
  const { parentNode } = text;
  return parentNode && !text.previousSibling && !text.nextSibling ? `${idOf(parentNode)}-text` : idOf(text);
}

/** All the words in these nodes, in reading order. */
export function wordsOf(nodes: SemanticNode[], separator = ' '): string {
  return nodes
    .map(({ fields, children }) => fields.name ?? wordsOf(children, fields.inline ? ' ' : separator))
    .filter(Boolean)
    .join(separator);
}

/** The controls and real pictures in these nodes, without the text around them. */
export function notableNodes(nodes: SemanticNode[]): SemanticNode[] {
  return nodes.flatMap((node) => {
    const { control, role } = node.fields;
    const isPicture = (PICTURE_ROLES.has(role) || role === 'iframe') && !node.owner.reading?.look.iconSized;
    return control || isPicture ? [node] : notableNodes(node.children);
  });
}
