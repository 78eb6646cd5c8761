import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import type { RawNode, RawTree } from '../../sources/live/raw-tree.js';
import { MOST_RECORD_WORDS, plainWordOf, plainWordsOf, wordsOf } from '../../sources/live/refs/records.js';
import { ActionFailure, describe, type Found, type Stage } from './stage.js';

/** The element that the agent was shown under this ref, or a failure that says what has become of it. */
export function findByRef(stage: Stage, ref: string): Found {
  const { ledger } = stage.source.checkpoints;
  const holder = ledger.holderOf(ref);
  if (holder?.published) {
    const found = foundAt(stage, holder.tree, holder.id, holder.published);
    checkUnchanged(stage, holder, holder.published);
    if (holder.published.control) checkSurroundings(stage, holder, holder.published);
    return found;
  }
  const decoration = ledger.decorations.get(ref);
  if (decoration) return foundAt(stage, decoration.tree, decoration.id, { ref, role: 'element' });
  const retirement = ledger.retirementOf(ref);
  if (retirement) {
    const was = describe({ ...retirement.was, ref });
    throw new ActionFailure(
      `${was} is stale: the page reused its element, which is now ${describe(retirement.successor)}`,
    );
  }
  throw new ActionFailure(ledger.wasIssued(ref) ? `${ref} is no longer on the page` : `there is no ${ref}`);
}

export function foundAt(stage: Stage, tree: RawTree, id: string, node: TreeNode): Found {
  const holds = (tab: Stage['tab']) => [...tab.probes.values()].find((probe) => probe.tree === tree);
  const probe = holds(stage.tab);
  if (probe) return { probe, id, node };
  const tab = stage.source.tabs.find(holds);
  throw new ActionFailure(
    tab ? `${node.ref} is in tab ${tab.id}: use switch_tab first` : `${node.ref} is no longer on the page`,
  );
}

/** The page may have changed since the agent last saw it, and with it what the element would do. */
function checkUnchanged(stage: Stage, holder: RawNode, node: TreeNode): void {
  const { ledger, noise } = stage.source.checkpoints;
  const shown = ledger.asShown(node);
  if (shown.name !== node.name && !noise.isNoise(holder))
    throw new ActionFailure(
      `${describe(shown)} has changed since you saw it: it is now ${quoted(node.name ?? '', 60)}`,
    );
  for (let parent = holder.parent; parent?.published && parent.parent; parent = parent.parent) {
    const [before, now] = [ledger.asShown(parent.published), parent.published].map(subjectOf);
    if (now === undefined && before === undefined) continue;
    const heading = now && ledger.holderOf(now.ref);
    if (before?.name === now?.name || !before || !now || (heading && noise.isNoise(heading))) return;
    throw new ActionFailure(
      `${describe(node)} was under ${quoted(before.name ?? '', 60)} when you saw it, and is now under ${quoted(now.name ?? '', 60)}`,
    );
  }
}

/** A button in a row or card means what the words beside it say, so most of them must be as the agent saw them. */
function checkSurroundings(stage: Stage, holder: RawNode, node: TreeNode): void {
  const { ledger, noise } = stage.source.checkpoints;
  for (let parent = holder.parent; parent?.published && parent.parent; parent = parent.parent) {
    const shown = ledger.asShown(parent.published);
    if (shown === parent.published && wordsOf(shown).length > wordsOf(node).length) return;
    if (wordsOf(shown).length > MOST_RECORD_WORDS) return;
    const seen = [...descendants(shown)].flatMap((old) => {
      const now = ledger.holderOf(old.ref);
      const isBeside = old.ref !== node.ref && !(now && noise.isNoise(now));
      return (isBeside && plainWordOf(now?.published ? ledger.asShown(now.published) : old)) || [];
    });
    if (seen.length === 0) continue;
    const words = plainWordsOf(parent.published);
    if (seen.filter((word) => words.includes(word)).length * 2 >= seen.length) return;
    const [before, after] = [seen, words].map((all) => quoted(all.join(' '), 60));
    throw new ActionFailure(`${describe(node)} was beside ${before} when you saw it, and is now beside ${after}`);
  }
}

/** The heading that a container opens with. */
function subjectOf({ children }: TreeNode): TreeNode | undefined {
  const first = children?.[0];
  return first?.role === 'heading' ? [...descendants(first)].find(({ name }) => name) : undefined;
}
