import type { PageState } from '../../model/state.js';
import type { StepTrees, TreeIndex } from '../../model/tree-index.js';
import type { TreeChanges } from './tree-changes.js';

/** The refs on screen, before or after, that the changes account for. */
export function touchedRefs(before: PageState, after: PageState, trees: StepTrees, found: TreeChanges): string[] {
  const own = new Set([...Object.entries(found.successors).flat(), ...(found.churned ?? [])]);
  const wholeBefore = new Set<string>();
  const wholeAfter = new Set<string>();
  for (const { type, ref, refs, field } of found.changes) {
    if (field !== undefined && ref !== undefined) {
      own.add(ref);
      continue;
    }
    for (const root of refs ?? (ref === undefined ? [] : [ref])) {
      if (!type.endsWith('_added')) wholeBefore.add(root);
      if (!type.endsWith('_removed')) wholeAfter.add(root);
    }
  }
  const touched = (state: PageState, tree: TreeIndex, whole: Set<string>): string[] => {
    const isUnder = underAnyOf(whole, tree);
    return refsOnScreen(state).filter((ref) => own.has(ref) || isUnder(ref));
  };
  return [...new Set([...touched(before, trees.before, wholeBefore), ...touched(after, trees.after, wholeAfter)])];
}

export function refsOnScreen(state: PageState): string[] {
  return state.layout.flatMap(({ ref }) => ref ?? []);
}

function underAnyOf(roots: ReadonlySet<string>, tree: TreeIndex): (ref: string) => boolean {
  if (roots.size === 0) return () => false;
  const known = new Map<string, boolean>();
  return (ref) => {
    const path: string[] = [];
    let answer: boolean | undefined;
    for (const node of tree.lineage(tree.get(ref))) {
      answer = roots.has(node.ref) || known.get(node.ref);
      if (answer !== undefined) break;
      path.push(node.ref);
    }
    for (const step of path) known.set(step, answer ?? false);
    return answer ?? false;
  };
}
