import type { Change } from '../../../model/diff.js';
import { groupBy } from '../../../model/sequence.js';
import { quoted } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { fieldEdit } from '../../wording/field.js';
import { gist, wordsOf } from '../../wording/gist.js';
import { counted, isFlag, nounFor, title } from '../../wording/node.js';
import { holdsText, isCell, isText } from '../../wording/roles.js';
import { lineCost, passage } from '../passage.js';
import { recordOf, recordTitle } from '../record.js';
import { holderOf } from '../scene.js';
import { cutToFit, lineOf } from '../view/line.js';
import { measure } from '../view/measure.js';
import { columnOf, isHeaderRow } from '../view/table.js';
import { type Edit, placeOf } from './edit-place.js';
import { type Entry, fixedEntry, type Step } from './entry.js';
import { containerWords } from './place.js';
import { splitRepeats } from './repeats.js';

/** When at least this many nodes take the same state, they share one line. */
const MIN_BULK_EDIT_NODES = 6;
/** With this many of its texts changed, a record is cheaper to print anew. */
const MIN_REWRITE_EDITS = 3;

export const isEdit = ({ field, type }: Change): boolean => field !== undefined || type === 'content_changed';

/** Entries for changes to the fields of nodes that stayed: one for each record, or for each node outside any. */
export function editEntries(changes: readonly Change[], step: Step): Entry[] {
  const { tree } = step.after;
  const editsOf = (own: readonly Change[]): Edit[] =>
    own.flatMap((change) => {
      const node = tree.get(change.ref);
      return node ? [{ change, node, record: recordOf(node, tree) }] : [];
    });
  const kindOf = ({ change, node, record }: Edit): string =>
    `${change.type} ${node.role} ${tree.parentOf(record ?? node)?.ref} ${change.after}`;
  const flags = editsOf(changes.filter(({ field = '' }) => isFlag(field)));
  const bulkEdits = [...groupBy(flags, kindOf).values()].flatMap((alike) => bulkEditEntry(alike, step) ?? []);

  const aged = editsOf(changes).filter((edit) => isOnlyOlder(edit, step));
  for (const alike of groupBy(aged, ({ change }) => `${change.before} ${change.after}`).values())
    if (alike.length > 1) bulkEdits.push(agedEntry(alike, step));

  const inBulkEdit = new Set(bulkEdits.flatMap((entry) => entry.changes));
  const { kept, countOnly } = splitRepeats(
    changes.filter((change) => !inBulkEdit.has(change)),
    step,
  );
  const byRecord = groupBy(editsOf(kept), ({ node, record }) => record ?? node);
  return [...bulkEdits, ...countOnly, ...[...byRecord.values()].map((edits) => editEntry(edits, step))];
}

function isOnlyOlder({ change, node }: Edit, { before }: Step): boolean {
  return (
    change.field === 'name' && node.datetime !== undefined && before.tree.get(node.ref)?.datetime === node.datetime
  );
}

/** `~ 10 times: "now" → "1 minute ago"`: the words are new, but where they stand is no news. */
function agedEntry(alike: Edit[], { after: { tree, inView }, memory }: Step): Entry {
  const nodes = alike.map(({ node }) => node);
  const changes = alike.map(({ change }) => change);
  const line = `~ ${alike.length} times: ${[changes[0]?.before, changes[0]?.after].map((it) => quoted(String(it), 60)).join(' → ')}`;
  return fixedEntry(
    { ...passage(line), named: nodes.filter(({ ref }) => memory.wasPrinted(ref)) },
    { changes, anchor: holderOf(nodes, tree), inView: nodes.some(({ ref }) => inView.has(ref)) },
  );
}

/** `~ all 500 checkboxes in e6 table: checked`, if every such node in the container has that state. */
function bulkEditEntry(alike: Edit[], { after: { tree, inView }, memory }: Step): Entry | undefined {
  const { change, node } = alike[0] as Edit;
  const { field = '' } = change;
  if (alike.length < MIN_BULK_EDIT_NODES || !isFlag(field)) return undefined;
  const holder = holderOf(
    alike.map((edit) => edit.node),
    tree,
  );
  const peers = [...descendants(holder)].filter((it) => it.role === node.role && !isHeaderRow(it));
  if (peers.some((peer) => peer[field] !== node[field])) return undefined;
  const line = `~ all ${counted(peers.length, nounFor(node))} in ${containerWords(holder, tree)}: ${fieldEdit(change)}`;
  const recalled = alike.map((edit) => edit.node).filter(({ ref }) => memory.wasPrinted(ref));
  return fixedEntry(
    { ...passage(line), recalled },
    {
      changes: alike.map((edit) => edit.change),
      anchor: holder,
      inView: inView.has(holder.ref),
    },
  );
}

function editEntry(edits: Edit[], step: Step): Entry {
  const { node, record } = edits[0] as Edit;
  const isRewritten =
    record && measure(record).isLine && edits.filter((edit) => holdsText(edit.node)).length >= MIN_REWRITE_EDITS;
  const byNode = [...groupBy(edits, (edit) => edit.node).values()];
  const named = isRewritten ? [...descendants(record)] : byNode.flatMap(namedBy);
  const place = placeOf(edits, step);
  const write = (limit?: number): string => {
    if (isRewritten)
      return `~ ${recordTitle(step.before.tree.get(record.ref) ?? record)} is now ${lineOf({ node: record, depth: 1 }, { limit })}`;
    const line = `~ ${place.before}${byNode.map((own) => nodeEdit(own, step, limit)).join(', ')}${place.after}`;
    return limit === undefined ? line : `${line} … the rest in ${(record ?? node).ref}`;
  };
  const characters = edits.reduce((most, { change }) => Math.max(most, String(change.after).length), 0);
  const whole = write();
  const cost = lineCost(whole);
  return {
    changes: edits.map(({ change }) => change),
    anchor: record ?? node,
    inView: step.after.inView.has((record ?? node).ref),
    cost,
    isTruncatable: true,
    print: (budget) => ({
      lines: [cost <= budget ? whole : cutToFit(write, characters, budget - 1)],
      named,
      missed: 0,
    }),
  };
}

function namedBy(edits: Edit[]): TreeNode[] {
  const { node, change } = edits[0] as Edit;
  return change.field === undefined ? [...descendants(node)] : [node];
}

/** All the edits of one node. */
function nodeEdit(edits: Edit[], { after: { tree }, memory }: Step, limit?: number): string {
  const { node, record, change: first } = edits[0] as Edit;
  const column = record?.role === 'row' && holdsText(node) ? columnOf(node, record, tree) : undefined;
  const columnName = column && wordsOf([column], 30);
  const lead = columnName ? `column ${quoted(columnName, 30)} ` : '';
  if (first.field === undefined)
    return `${lead}${quoted(String(first.before), 50)} → ${lineOf({ node, depth: 0 }, { limit })}`;

  const changes = edits.map(({ change }) => change);
  const renaming = changes.find(({ field }) => field === 'name');
  const value = changes.find(({ field }) => field === 'value');
  const others = changes
    .filter(
      (change) =>
        change !== renaming &&
        change !== value &&
        !(change.field === 'role' && changes.some(({ field }) => field === 'control')),
    )
    .map((change) => ` ${fieldEdit(change, limit)}`);
  const isBare = isText(node) || (isCell(node) && !node.control);
  const withRef = node.control || !(holdsText(node) || memory.wasPrinted(node.ref)) || undefined;
  const isKnownByContent = node.children && !node.name && node !== record;
  let subject = isKnownByContent ? gist(node, 30, withRef) : title(node, 60, withRef);
  if (isBare) subject = quoted(wordsOf([node], 60), 60);
  if (renaming)
    subject = `${isBare ? '' : `${title({ ...node, name: undefined }, 60, withRef)} `}${fieldEdit(renaming, limit)}`;
  return `${lead}${subject}${value ? fieldEdit(value, limit) : ''}${others.join(',')}`;
}
