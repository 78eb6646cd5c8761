import { maskDigits } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import { roleWord } from '../../wording/node.js';
import { isCell, isPlain } from '../../wording/roles.js';
import { measure } from './measure.js';
import { cellsOf } from './table.js';
import { itemsOf } from './tidy.js';

/** The same part of each record in a series, by the record's place. A record may lack it. */
export type Slot = (TreeNode | undefined)[];

/** Records with more parts than this between them have no shape in common. */
const MAX_SLOTS = 24;

/** The parts of a card. A heading that holds a link is only that link's style. */
export function partsOfCard(card: TreeNode): TreeNode[] {
  return itemsOf(card).flatMap((item) =>
    item.role === 'heading' && !item.name && measure(item).controls > 0 ? itemsOf(item) : item,
  );
}

/** Lines up the parts of cards, in reading order, so that like stands under like. */
export function slotsOfCards(cards: readonly TreeNode[]): Slot[] | undefined {
  const parts = cards.map(partsOfCard);
  let slots: Slot[] = [];
  // The fullest card has most of the slots, so it goes first.
  for (const [at, own] of [...parts.entries()].sort(([, a], [, b]) => b.length - a.length)) {
    slots = aligned(slots, own).map(([slot = cards.map(() => undefined), part]) => slot.with(at, part));
    if (slots.length > MAX_SLOTS) return undefined;
  }
  return slots;
}

/** The pairing, in order, with the greatest likeness. */
function aligned(slots: Slot[], parts: TreeNode[]): [Slot | undefined, TreeNode | undefined][] {
  const scores = slots.map((slot) => {
    const known = slot.filter((node) => node !== undefined).slice(0, 8);
    return parts.map((part) => Math.max(...known.map((node) => likeness(node, part))));
  });
  const width = parts.length + 1;
  const table = new Int32Array((slots.length + 1) * width);
  const best = (s: number, p: number): number => table[s * width + p] ?? 0;
  const paired = (s: number, p: number): number => {
    const score = scores[s]?.[p];
    return score ? score + best(s + 1, p + 1) : -1;
  };
  for (let s = slots.length - 1; s >= 0; s--)
    for (let p = parts.length - 1; p >= 0; p--)
      table[s * width + p] = Math.max(paired(s, p), best(s + 1, p), best(s, p + 1));

  const pairs: [Slot | undefined, TreeNode | undefined][] = [];
  for (let s = 0, p = 0; s < slots.length || p < parts.length; ) {
    if (paired(s, p) === best(s, p)) pairs.push([slots[s++], parts[p++]]);
    else if (s < slots.length && best(s + 1, p) === best(s, p)) pairs.push([slots[s++], undefined]);
    else pairs.push([undefined, parts[p++]]);
  }
  return pairs;
}

function likeness(a: TreeNode, b: TreeNode): number {
  if (a.role !== b.role || a.level !== b.level || a.control !== b.control) return 0;
  const isAlike = (x = '', y = ''): number => Number(x === y || maskDigits(x) === maskDigits(y));
  return 2 + Number(a.name === b.name) + 2 * isAlike(a.name, b.name) + isAlike(a.href, b.href);
}

/** For each column of a table, the slots of its controls, or else its cells as they are. */
export function columnsOfRows(rows: readonly TreeNode[]): ({ slots: Slot[] } | { cells: TreeNode[] })[] {
  const table = rows.map((row) => cellsOf(row));
  return (table[0] ?? []).map((_, column) => {
    const cells = table.map((row) => row[column] as TreeNode);
    const parts = cells.map(partsOfCell);
    const filled = parts.filter((own) => own.length > 0);
    const [model = []] = filled;
    const isRegular =
      model.some((part) => part.control && !isCell(part)) &&
      filled.every((own) => own.length === model.length && own.every((part, at) => isSameKind(part, model[at])));
    return isRegular ? { slots: model.map((_part, at) => parts.map((own) => own[at])) } : { cells };
  });
}

const partsOfCell = (cell: TreeNode): TreeNode[] => (isCell(cell) && isPlain(cell) ? itemsOf(cell) : [cell]);
const isSameKind = (a: TreeNode, b: TreeNode | undefined): boolean =>
  b !== undefined && roleWord(a) === roleWord(b) && a.control === b.control && !isCell(a);
