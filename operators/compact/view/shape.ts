import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { optionList, roleWord, type Style, showsRef } from '../../wording/node.js';
import { isPlain, isText } from '../../wording/roles.js';
import { afterName, briefCell, briefContent } from './brief.js';
import { columnsOfRows, type Slot, slotsOfCards } from './columns.js';
import { headOf } from './head.js';
import { spareRefs } from './spare-refs.js';

/** What a series of records has in common, said once with blanks, and how each record fills them in. */
export interface Shape {
  header: string;
  line(position: number, style: Style): string;
}

/** A piece of the header. Without `fill` it has no blank, and is the same in every record. */
interface Piece {
  words: string;
  /** Some records lack it. */
  isOptional?: boolean;
  fill?: (position: number, style: Style) => string;
}

const OPENING = 'each line below fills in: ';
/** A shape is harder to read than plain lines, so it has to save this many characters, and this share. */
const MIN_SAVED_CHARS = 80;
const MIN_SAVED_SHARE = 0.15;
/** A shorter text may be part of a name by chance. */
const MIN_ECHO_CHARS = 4;

export function shapeOf(records: readonly TreeNode[]): Shape | undefined {
  const isTable = records[0]?.role === 'row';
  const columns = isTable ? tableColumns(records) : cardColumns(records);
  if (!columns) return undefined;
  const header = OPENING + columns.map(columnWords).join(', ');
  const content = (at: number, style: Style): string =>
    columns
      .map((pieces) => pieces.flatMap(({ fill }) => fill?.(at, style) || []).join(' '))
      .join(',')
      .replace(/,+$/, '');
  const contents = records.map((_, at) => content(at, {}));
  const plain = records.reduce((sum, record) => sum + briefContent(record, {}).length, 0);
  const saved = plain - header.length - contents.join('').length;
  // A list of options has commas of its own, which would pass for those between the blanks.
  const isUnclear = contents.some((line) => line === '' || line.includes(' options "'));
  if (isUnclear || saved < Math.max(MIN_SAVED_CHARS, MIN_SAVED_SHARE * plain)) return undefined;
  return {
    header,
    line(at, style) {
      const record = records[at] as TreeNode;
      return `${isPlain(record) ? '' : `${headOf(record, style)}: `}${content(at, style)}`;
    },
  };
}

function columnWords(pieces: readonly Piece[]): string {
  return pieces.flatMap((piece, at) => (isOneMore(piece, pieces[at - 1]) ? [] : piece.words)).join(' ');
}

/** Such as a record's second tag, which goes in the same blank as its first. */
function isOneMore(piece: Piece, previous: Piece | undefined): boolean {
  return Boolean(piece.isOptional && previous?.isOptional) && piece.words === previous?.words;
}

/** Every column keeps its blank, so that the lines still match the table's own headers. */
function tableColumns(rows: readonly TreeNode[]): Piece[][] {
  const columns = columnsOfRows(rows);
  const spare = spareRefs(
    rows,
    columns.flatMap((column) => ('slots' in column ? column.slots : [])),
  );
  return columns.map((column) =>
    'slots' in column
      ? column.slots.map((slot) => pieceOf(slot, rows, spare, true))
      : [{ words: '_', fill: (at, style) => briefCell(column.cells[at] as TreeNode, style) }],
  );
}

/** A column is a blank, with the fixed words that follow it. */
function cardColumns(cards: readonly TreeNode[]): Piece[][] | undefined {
  const slots = slotsOfCards(cards);
  if (!slots) return undefined;
  const spare = spareRefs(cards, slots);
  const columns: Piece[][] = [[]];
  for (const piece of slots.map((slot) => pieceOf(slot, cards, spare, false))) {
    const last = columns.at(-1) ?? [];
    if (piece.fill && last.some(({ fill }) => fill) && !isOneMore(piece, last.at(-1))) columns.push([]);
    columns.at(-1)?.push(piece);
  }
  return columns;
}

function pieceOf(slot: Slot, records: readonly TreeNode[], spare: ReadonlySet<TreeNode>, keepsBlank: boolean): Piece {
  const nodes = slot.filter((node) => node !== undefined);
  const first = nodes[0] as TreeNode;
  const shared = (words: (node: TreeNode) => string | undefined): string | undefined => {
    const said = words(first);
    return nodes.every((node) => words(node) === said) ? said : undefined;
  };
  const hasRef = (node: TreeNode): boolean => showsRef(node) && !spare.has(node);
  const isToggle = nodes.some(({ checked }) => checked !== undefined);
  const options = shared((node) => node.options && ` ${optionList(node.options)}`) ?? '';
  const restOf = (node: TreeNode, style: Style = {}): string =>
    afterName({ ...node, checked: node.checked || undefined, options: options ? undefined : node.options }, style);
  const role = isText(first) ? '' : roleWord(first);
  const rest = isToggle ? undefined : shared(restOf);
  const sameName = shared(({ name }) => name);

  const isEverywhere = nodes.length === slot.length && sameName !== undefined && rest !== undefined;
  if (isEverywhere && !keepsBlank && !nodes.slice(1).some(hasRef))
    return { words: spaced(hasRef(first) ? first.ref : '', role, quoted(sameName)) + rest + options };

  // What only some records have is news, and a bare ref would hide it.
  const isOptional = nodes.length < slot.length;
  const isSaidOnce = nodes.length > slot.length / 2 && (!isOptional || keepsBlank) && nodes.every(hasRef);
  const name = isSaidOnce ? (sameName ?? sharedEcho(slot, records)) : undefined;
  const ownRest = rest === undefined || !(isSaidOnce || nodes.every((node) => node.name));
  const fixed = isToggle ? ' (unchecked unless marked)' : ownRest ? '' : rest;
  return {
    words: spaced(role, name === undefined ? '' : quoted(name), '_') + fixed + options,
    isOptional: isOptional && !keepsBlank,
    fill(at, style) {
      const node = slot[at];
      if (!node) return '';
      const ownName = name === undefined && node.name ? quoted(node.name, style.limit) : '';
      return spaced(hasRef(node) ? node.ref : '', ownName, ownRest ? restOf(node, style).trim() : '') || '""';
    },
  };
}

const spaced = (...words: string[]): string => words.filter(Boolean).join(' ');

/** `Delete …`, if each control is named by the same words around a text of its own record. */
function sharedEcho(slot: Slot, records: readonly TreeNode[]): string | undefined {
  let patterns: string[] | undefined;
  for (const [at, node] of slot.entries()) {
    if (!node) continue;
    const own = echoesOf(node, records[at] as TreeNode);
    patterns = patterns?.filter((pattern) => own.includes(pattern)) ?? own;
    if (patterns.length === 0) return undefined;
  }
  return patterns?.[0];
}

/** Only what is sure to be printed whole can be echoed: a text, a heading, a cell, or a link for what is no link. */
function echoesOf(node: TreeNode, record: TreeNode): string[] {
  const whole = node.name ?? '';
  return [...descendants(record)].flatMap(({ name = '', role, control }) => {
    const isSource = control ? role === 'link' && node.role !== 'link' : !showsRef({ ref: '', role });
    return isSource && name.length >= MIN_ECHO_CHARS && whole.includes(name) ? whole.replace(name, '…') : [];
  });
}
