import type { Change } from '../../../model/diff.js';
import { groupBy } from '../../../model/sequence.js';
import type { TreeNode } from '../../../model/tree.js';
import type { TreeIndex } from '../../../model/tree-index.js';
import { gist } from '../../wording/gist.js';
import { counted, countedAlike } from '../../wording/node.js';
import { isDialog } from '../../wording/roles.js';
import { passage } from '../passage.js';
import { recordOf, recordTitle } from '../record.js';
import { childPart, childrenOf, type Part, topParts } from '../view/part.js';
import { adjacentBatches, type Batch, batchOf } from './batch.js';
import { blockEntry } from './block.js';
import { type Entry, fixedEntry, type Step } from './entry.js';
import { containerWords, neighbourBefore, neighbourWords, placeWords, sectionWords } from './place.js';
import { MAX_NAMED_NODES, removalEntry } from './removals.js';
import { splitRepeats } from './repeats.js';
import { returnEntry } from './returns.js';

/** Up to this many moves among siblings are told one by one. */
const MAX_MOVES = 2;

export const isStructural = ({ within, refs }: Change): boolean => within !== undefined && refs !== undefined;
const isAddition = ({ type }: Change): boolean => type.endsWith('_added');
export const isRemoval = ({ type }: Change): boolean => type.endsWith('_removed');

/** Entries for what came, went and moved. */
export function structureEntries(changes: readonly Change[], step: Step): Entry[] {
  const { kept, countOnly } = splitRepeats(changes, step);
  const told = [...groupBy(kept, ({ within }) => within)].flatMap(([ref, own]) => {
    const container = step.after.tree.get(ref) ?? step.after.tree.root;
    if (isResorted(own, container, step)) return [relisting(own, container, step)];
    const removals = own.filter(isRemoval);
    return [
      ...(removals.length > 0 ? [removalEntry(batchOf(removals, step.before.tree), container, step)] : []),
      ...adjacentBatches(own.filter(isAddition), step.after.tree).map((batch) => addition(batch, container, step)),
      ...own.filter((change) => !isRemoval(change) && !isAddition(change)).map((it) => move(it, container, step)),
    ];
  });
  return [...told, ...countOnly];
}

/** Whether a list was sorted or filtered, so that the agent needs to see it as it now is. */
function isResorted(changes: Change[], container: TreeNode, { before, after }: Step): boolean {
  const added = changes.filter(isAddition).reduce((sum, { refs = [] }) => sum + refs.length, 0);
  const hasSurvivors = (container.children?.length ?? 0) > added;
  const runs = added > MAX_NAMED_NODES ? adjacentBatches(changes.filter(isAddition), after.tree) : [];
  if (runs.length > 1 && runs.every(({ nodes }) => nodes.every((node) => isListed(node, after.tree)))) return true;
  return changes.some((change) => {
    const { type, refs = [] } = change;
    if (type === 'elements_reordered') return refs.length > MAX_MOVES;
    return (
      isRemoval(change) &&
      hasSurvivors &&
      refs.length > MAX_NAMED_NODES &&
      countedAlike(before.tree.all(refs)) !== undefined
    );
  });
}

/** A record, or a control that is one of a list. A message under a field is not: it needs its place. */
function isListed(node: TreeNode, tree: TreeIndex): boolean {
  return Boolean(node.control) || recordOf(node, tree) === node;
}

function relisting(changes: Change[], container: TreeNode, step: Step): Entry {
  const { before, after } = step;
  const amount = (nodes: TreeNode[]): string => countedAlike(nodes) ?? counted(nodes.length, 'element');
  const refsOf = (test: (change: Change) => boolean): string[] =>
    changes.filter(test).flatMap(({ refs }) => refs ?? []);
  const removed = before.tree.all(refsOf(isRemoval));
  const added = after.tree.all(refsOf((change) => isAddition(change) || change.type === 'element_moved'));
  const reordered = after.tree.all(refsOf(({ type }) => type === 'elements_reordered'));
  const peers =
    container.children?.filter(({ role, ref }) => role === reordered[0]?.role && before.tree.has(ref)) ?? [];
  const facts = [
    removed.length > 0 && `${amount(removed)} gone`,
    added.length > 0 && `${amount(added)} new`,
    reordered.length > 0 && (peers.length > reordered.length + 2 ? `${amount(reordered)} moved` : 'reordered'),
  ];
  const heading = `~ ${containerWords(container, after.tree)}: ${facts.filter(Boolean).join(', ')}; now:`;
  const tops = (isBrief: boolean): Part[] => {
    const parent: Part = { node: container, form: 'headed', depth: 0, position: 0, isBrief };
    return childrenOf(parent).map((_, position) => ({ ...childPart(parent, position), parent: undefined }));
  };
  // A few new rows are worth their tokens off screen too.
  const onlyInView = added.length === 0 || added.length > MAX_NAMED_NODES;
  return blockEntry({ changes, tops, holder: container, heading, onlyInView }, step);
}

function addition({ changes, nodes }: Batch, container: TreeNode, step: Step): Entry {
  const { tree, state } = step.after;
  const floats = nodes.some((node) => isDialog(node) || state.modal?.refs.includes(node.ref));
  const isAllNew = nodes.length === container.children?.length && nodes.length > 1;
  const place = floats || isAllNew ? '' : placeWords(nodes, step);
  const tops = (isBrief: boolean): Part[] => topParts(nodes, container, tree, isBrief);
  const whole = blockEntry({ changes, tops, holder: container, mark: '+ ', place }, step);
  return returnEntry({ changes, nodes }, place, whole, step) ?? whole;
}

function move(change: Change, container: TreeNode, { after: { tree, inView } }: Step): Entry {
  const nodes = tree.all(change.refs);
  const lines = nodes.map((node) => {
    const neighbour = neighbourBefore(node, tree);
    const place = neighbour ? `after ${neighbourWords(neighbour, tree)}` : 'first';
    const section =
      change.type === 'element_moved' ? sectionWords(node, tree) || `in ${containerWords(container, tree)}` : '';
    const subject = (!node.control && node.children && recordTitle(node)) || gist(node);
    return `~ ${subject} moved: now ${place}${section && neighbour?.role !== 'heading' ? ` ${section}` : ''}`;
  });
  return fixedEntry(passage(...lines), {
    changes: [change],
    anchor: container,
    inView: nodes.some(({ ref }) => inView.has(ref)),
  });
}
