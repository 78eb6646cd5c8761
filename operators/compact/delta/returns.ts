// What was hidden and comes back as the agent knew it.
import type { Change } from '../../../model/diff.js';
import { hasRecordRole } from '../../../model/record.js';
import { descendants, differingFields, type TreeNode } from '../../../model/tree.js';
import { isSameButForAge } from '../../wording/ages.js';
import { showsRef, title } from '../../wording/node.js';
import { costOf, passage } from '../passage.js';
import type { Batch } from './batch.js';
import { type Entry, fixedEntry, type Step } from './entry.js';

/** "As before" reaches back this many steps, which a reader still has in mind. */
const MAX_STEPS_AWAY = 10;
/** It must save at least this share of the tokens, since looking back is an effort too. */
const MIN_SAVING = 0.4;
const MAX_NODES = 1000;

/** The parts of a page that have gone lately, and that the agent had read in full. */
export class Departures {
  /** For each step, what went in it, by ref. */
  #steps: Map<string, TreeNode>[] = [];

  /** Call before the memory forgets them. */
  note(removals: readonly Change[], { before, memory }: Step): void {
    const wasRead = (root: TreeNode): boolean => {
      let count = 0;
      for (const { ref, name, control } of descendants(root))
        if (++count > MAX_NODES || ((name || control) && !memory.wasPrintedWhole(ref))) return false;
      return true;
    };
    const roots = before.tree.all(removals.flatMap(({ refs = [] }) => refs));
    const latest = new Map(roots.slice(0, MAX_NODES).flatMap((root) => (wasRead(root) ? [[root.ref, root]] : [])));
    // Only the last that the agent heard of a node counts.
    for (const step of this.#steps) for (const { ref } of roots) step.delete(ref);
    this.#steps = [...this.#steps.slice(1 - MAX_STEPS_AWAY), latest];
  }

  /** Whether these are all that went in one step from between the first of them and the last, and unchanged. */
  areBack(nodes: readonly TreeNode[]): boolean {
    const gone = [...(this.#steps.find((step) => step.has(nodes[0]?.ref ?? ''))?.values() ?? [])];
    const start = gone.findIndex(({ ref }) => ref === nodes[0]?.ref);
    return start >= 0 && nodes.every((node, at) => isUnchanged(gone[start + at], node));
  }
}

function isUnchanged(old: TreeNode | undefined, now: TreeNode): boolean {
  if (old?.ref !== now.ref || old.children?.length !== now.children?.length) return false;
  return (
    differingFields(old, now).every((field) => field === 'name' && isSameButForAge(old, now)) &&
    (now.children ?? []).every((child, at) => isUnchanged(old.children?.[at], child))
  );
}

/** One line in place of `whole`, which prints the nodes, if they are as the agent last read them. */
export function returnEntry({ changes, nodes }: Batch, place: string, whole: Entry, step: Step): Entry | undefined {
  const areRows = nodes.some(hasRecordRole);
  // Rows that a filter lets through again are an answer, and are printed.
  if (areRows || !step.memory.departures.areBack(nodes)) return undefined;
  const named = nodes.flatMap((node) => [...descendants(node)]);
  const [first, ...others] = nodes as [TreeNode, ...TreeNode[]];
  const inner = named.filter((node) => (others.length > 0 || node !== first) && (node.name || showsRef(node)));
  const ends = [...new Set([inner[0], inner.at(-1)])].flatMap((node) => (node ? title(node, 30) : []));
  if (ends.length === 0) return undefined;
  const subject = others.length > 0 || (first.role === 'group' && !first.name) ? '' : `${title(first, 40)} `;
  const line = `+ ${subject}back as before, same refs: ${ends.join(' … ')}${place && ` (${place})`}`;
  const told = { ...passage(line), named };
  if (costOf(told) > (1 - MIN_SAVING) * whole.cost) return undefined;
  return fixedEntry(told, { changes, anchor: whole.anchor, inView: whole.inView });
}
