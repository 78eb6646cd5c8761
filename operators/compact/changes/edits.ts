// The `~` lines: changes to the fields of nodes that stayed.
import type { Change } from '../../../model/diff.js';
import { holdsText, isCell, isText } from '../../../model/node-kinds.js';
import { columnOf, isHeaderRow, MAX_RECORD_NODES, recordOf } from '../../../model/record.js';
import { groupBy } from '../../../model/sequence.js';
import { maskDigits, quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { fieldEdit } from '../../wording/field.js';
import { counted, isFlag, nounFor, showsRef, wordsOf } from '../../wording/node.js';
import { countedEntry, cutToFit, type Entry, fixedEntry } from '../budget.js';
import {
  costOf,
  joined,
  type Line,
  line,
  namedRefOf,
  refOf,
  type Span,
  spans,
  summaryOf,
  titleOf,
} from '../document.js';
import { wordsOfLine } from '../layout/line.js';
import { measure } from '../layout/measure.js';
import {
  containerTitle,
  holderOf,
  neighbourTitle,
  recordTitle,
  type Step,
  sectionOf,
  smallNeighbourBefore,
} from '../scene.js';

interface Edit {
  change: Change;
  node: TreeNode;
  record?: TreeNode;
}

/** When at least this many nodes take the same state, they share one line. */
const MIN_BULK_EDIT_NODES = 6;
/** If a list has more similar changes than this, only those on screen are printed. */
const MAX_REPEATS = 20;
/** An outcome shared by at most this many records is an outlier, provided that most others agree. */
const MAX_OUTLIER_RECORDS = 5;
/** A shorter old text, such as a number or "Off", may stand in many places. */
const MIN_UNIQUE_CHARS = 12;

export const isEdit = ({ field, type }: Change): boolean => field !== undefined || type === 'content_changed';
export const editLine = (words: Span[], told: readonly TreeNode[]): Line => line('change', words, { mark: '~', told });

/** One entry for each record, or for each node outside any. */
export function editEntries(changes: readonly Change[], step: Step): Entry[] {
  const { tree } = step.after;
  const edits = changes.flatMap((change): Edit[] => {
    const node = tree.get(change.ref);
    return node && !step.view.expects(change) ? [{ change, node, record: recordOf(node, tree) }] : [];
  });
  const kindOf = ({ change, node, record }: Edit): string =>
    `${change.type} ${node.role} ${tree.parentOf(record ?? node)?.ref} ${change.after}`;
  const flags = edits.filter(({ change }) => isFlag(change.field ?? ''));
  const bulk = [...groupBy(flags, kindOf).values()].flatMap((alike) => bulkEntry(alike, step) ?? []);

  const inBulk = new Set(bulk.flatMap((entry) => entry.changes));
  const others = changes.filter((change) => !inBulk.has(change));
  const repeats = repeatsOffScreen(others, step);
  const single = edits.filter(({ change }) => !inBulk.has(change) && !repeats.has(change));
  const byRecord = groupBy(single, ({ node, record }) => record ?? node);
  return [...bulk, ...repeats.values(), ...[...byRecord.values()].map((own) => recordEntry(own, step))];
}

/** The changes that repeat in record after record off screen, as when every row gains a button. They are counted. */
export function repeatsOffScreen(changes: readonly Change[], { after: { tree, inView } }: Step): Map<Change, Entry> {
  if (changes.length <= MAX_REPEATS) return new Map();
  const placed = changes.flatMap((change) => {
    const node = tree.get(change.within ?? change.ref);
    return node ? [{ change, unit: recordOf(node, tree) ?? node }] : [];
  });
  const kinds = groupBy(placed, ({ change, unit }) => `${change.type} ${unit.role} ${tree.parentOf(unit)?.ref}`);
  const groups = [...kinds.values()].filter((alike) => new Set(alike.map(({ unit }) => unit)).size > MAX_REPEATS);
  const unseen = groups.flatMap(withoutOutliers).filter(({ unit }) => !inView.has(unit.ref));
  return new Map(unseen.map(({ change, unit }) => [change, countedEntry(change, unit)]));
}

/** Outliers are printed even off screen: one failed job among hundreds that finished. */
function withoutOutliers<T extends { change: Change }>(group: T[]): T[] {
  const outcomeOf = ({ change }: T): string => maskDigits(String(change.after ?? change.detail));
  const outcomes = [...groupBy(group, outcomeOf).values()];
  const outliers = new Set(outcomes.filter(({ length }) => length <= MAX_OUTLIER_RECORDS).flat());
  const isFew = outliers.size <= Math.min(MAX_REPEATS, group.length / 4);
  return isFew ? group.filter((member) => !outliers.has(member)) : group;
}

/** `~ all 500 checkboxes in e6 table: checked`, if every such node in the container has that state. */
function bulkEntry(alike: Edit[], { after: { tree, inView }, view }: Step): Entry | undefined {
  const { change, node } = alike[0] as Edit;
  const { field = '' } = change;
  if (alike.length < MIN_BULK_EDIT_NODES || !isFlag(field)) return undefined;
  const nodes = alike.map((edit) => edit.node);
  const holder = holderOf(nodes, tree);
  const peers = [...descendants(holder)].filter((it) => it.role === node.role && !isHeaderRow(it));
  if (peers.some((peer) => peer[field] !== node[field])) return undefined;
  const words = spans`all ${counted(peers.length, nounFor(node))} in ${containerTitle(holder, tree)}: ${fieldEdit(change)}`;
  const told = nodes.filter((it) => view.knows(it));
  const about = { changes: alike.map((edit) => edit.change), anchor: holder, inView: inView.has(holder.ref) };
  return fixedEntry([editLine(words, told)], about);
}

function recordEntry(edits: Edit[], step: Step): Entry {
  const { node, record } = edits[0] as Edit;
  const anchor = record ?? node;
  const byNode = [...groupBy(edits, (edit) => edit.node).values()];
  const told = [...new Set(edits.flatMap((it) => (it.change.field ? it.node : [...descendants(it.node)])))];
  const { inRecord, place } = placeOf(edits, step);
  const write = (limit?: number): Line => {
    const each = byNode.map((own) => cellEdit(own, step, limit));
    const words = spans`${inRecord && spans`${inRecord}: `}${joined(each, ', ')}${place && spans` (${place})`}`;
    if (limit === undefined) return editLine(words, told);
    return { ...editLine(spans`${words} … the rest in ${refOf(anchor)}`, told), cut: told };
  };
  const characters = edits.reduce((most, { change }) => Math.max(most, String(change.after).length), 0);
  const whole = write();
  const cost = costOf([whole]);
  return {
    changes: edits.map(({ change }) => change),
    anchor,
    inView: step.after.inView.has(anchor.ref),
    cost,
    // The mark and the line break take a token each.
    print: (budget) => [cost <= budget ? whole : cutToFit(write, characters, budget - 2)],
  };
}

/** All the edits of one node, after the name of its column if it has one. */
function cellEdit(edits: Edit[], { after: { tree }, view }: Step, limit?: number): Span[] {
  const { node, record, change } = edits[0] as Edit;
  const column = record?.role === 'row' && holdsText(node) ? columnOf(node, record, tree) : undefined;
  const columnName = column && wordsOf([column], 30);
  const lead = columnName && `column ${quoted(columnName, 30)} `;
  if (change.field === undefined)
    return spans`${lead}${quoted(String(change.before), 50)} → ${wordsOfLine(node, { limit })}`;
  const changes = edits.map((edit) => edit.change);
  const hasRef = showsRef(node) || !(holdsText(node) || view.knows(node));
  return spans`${lead}${nodeEdit(node, changes, { hasRef, isRecord: node === record, limit })}`;
}

/** `e4 button "Continue" → "Wait" disabled`: the one wording of what became of a node's fields. */
export function nodeEdit(
  node: TreeNode,
  changes: readonly Change[],
  { hasRef, isRecord, limit }: { hasRef: boolean; isRecord?: boolean; limit?: number },
): Span {
  const changeTo = (name: string): Change | undefined => changes.find(({ field }) => field === name);
  const [renaming, value] = [changeTo('name'), changeTo('value')];
  const others = changes
    .filter(({ field }) => field !== 'name' && field !== 'value' && !(field === 'role' && changeTo('control')))
    .map((change) => ` ${fieldEdit(change, limit)}`);
  const isBare = isText(node) || (isCell(node) && !node.control);
  const isKnownByContent = node.children && !node.name && !isRecord;
  let subject = (isKnownByContent ? summaryOf(node, 30, hasRef) : titleOf(node, 60, hasRef)).text;
  if (hasRef && node.role === 'clickable' && node.name) subject = namedRefOf(node, 60).text;
  if (isBare) subject = quoted(wordsOf([node], 60), 60);
  if (renaming)
    subject = `${isBare ? '' : `${titleOf({ ...node, name: undefined }, 60, hasRef).text} `}${fieldEdit(renaming, limit)}`;
  return { node, text: subject + (value ? fieldEdit(value, limit) : '') + others.join(','), hasRef: hasRef && !isBare };
}

/** Where an edit is: in its record, or by the label of a bare number, or in its section. */
function placeOf(edits: Edit[], { after: { tree }, view }: Step): { inRecord?: Span; place?: Span[] } {
  const { node, record, change } = edits[0] as Edit;
  // "Waiting (7)" opens a section, and the words after it would name its first card.
  const isTitle = record?.role === 'group' && record.children?.[0] === node && change.field === 'name';
  if (isTitle && edits.length === 1 && sharesWords(String(change.before), node.name ?? '')) return {};
  const inside = edits.flatMap((edit) => (edit.node === record ? [] : edit.node));
  const inRecord = recordTitle(record, inside);
  const isKnownByName = (edit: Edit): boolean =>
    Boolean(edit.node.control && edit.node.name) && view.knows(edit.node) && !recursNearby(edit, tree);
  if (inRecord)
    return edits.every(isKnownByName) || (edits.length === 1 && record?.name && node === record) ? {} : { inRecord };
  if (showsRef(node) && node.appearance && view.knows(node)) return {};
  // A dot that opens a line marks the words after it, and not the line before.
  const parent = tree.parentOf(node);
  const [opening, marked] = parent?.inline ? (parent.children ?? []) : [];
  if ((node.role === 'dot' || node.role === 'swatch') && opening === node && marked)
    return { place: spans`beside ${neighbourTitle(marked, tree)}` };
  const neighbour = smallNeighbourBefore(node, tree);
  const speaksForItself =
    node.control || node.children ? wordsOf([node], 1) !== '' : sharesWords(String(change.before), node.name ?? '');
  const place = speaksForItself || !neighbour ? undefined : spans`after ${neighbourTitle(neighbour, tree)}`;
  if (!view.knows(node)) return { place: place ?? sectionOf(node, tree) };
  return change.field !== 'name' || String(change.before).length < MIN_UNIQUE_CHARS ? { place } : {};
}

/** Whether the records around this one have a control of the same name, as each row has its "Edit". */
function recursNearby({ node, change, record }: Edit, tree: TreeIndex): boolean {
  if (!record || record.role === 'row') return !isHeaderRow(record);
  const position = tree.positionOf(record);
  const nearby = tree.parentOf(record)?.children?.slice(Math.max(0, position - 2), position + 3) ?? [];
  const names = [node.name, change.field === 'name' && change.before];
  const isTwin = (other: TreeNode): boolean => other !== node && other.role === node.role && names.includes(other.name);
  return nearby.some((other) => measure(other).nodes <= MAX_RECORD_NODES && [...descendants(other)].some(isTwin));
}

/** Whether a label stays while its figure changes, as in "Total: 5" or "2 of 9". */
function sharesWords(before: string, after: string): boolean {
  if (/\d \p{L}+ \d/u.test(before) && maskDigits(before) === maskDigits(after)) return true;
  return (before.slice(0, 200).match(/\p{L}{3,}/gu) ?? []).some((word) => after.includes(word));
}
