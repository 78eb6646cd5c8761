// Pairs new elements with the removed ones that they replace, as when a framework renders a part again.
import type { TreeNode } from '../../../model/tree.js';
import { hasControl, hasField, plainWordsOf, Siblings, wordsOf } from './records.js';
import { shuffledAmong } from './shuffles.js';

export interface Generation {
  /** All the children of the parent. */
  all: readonly TreeNode[];
  /** Those that are new, or that were removed. */
  unmatched(node: TreeNode): boolean;
}

const contentCache = new WeakMap<TreeNode, string>();

function contentOf(node: TreeNode): string {
  let content = contentCache.get(node);
  if (content === undefined) {
    content = `${node.role} ${node.name ?? ''} ${node.href ?? ''}[${node.children?.map(contentOf) ?? ''}]`;
    contentCache.set(node, content);
  }
  return content;
}

/** For each new node that is certainly an old one rendered again, that old one. */
export function matchReplacements(before: Generation, after: Generation): Map<TreeNode, TreeNode> {
  const pairs = new Map<TreeNode, TreeNode>();
  const taken = new Set<TreeNode>();
  let [olds, news] = [before.all, after.all];
  const isOrphan = (node: TreeNode): boolean => before.unmatched(node) && !taken.has(node);
  const isNewcomer = (node: TreeNode): boolean => after.unmatched(node) && !pairs.has(node);
  const pair = (now: TreeNode, old: TreeNode): void => {
    pairs.set(now, old);
    taken.add(old);
  };

  while (olds.some(isOrphan) && news.some(isNewcomer)) {
    const [oldSiblings, newSiblings] = [new Siblings(olds), new Siblings(news)];
    const pairBy = (
      keyOf: (node: TreeNode, siblings: Siblings) => string | undefined,
      accept: (old: TreeNode, now: TreeNode) => boolean,
    ): void => {
      const [oldGroups, newGroups] = [
        groupBy(olds.filter(isOrphan), (node) => keyOf(node, oldSiblings)),
        groupBy(news.filter(isNewcomer), (node) => keyOf(node, newSiblings)),
      ];
      for (const [key, group] of newGroups) {
        const candidates = oldGroups.get(key) ?? [];
        // Equal things with nothing to act on can be paired in order: a mistake there harms nobody.
        const certain =
          (group.length === 1 && candidates.length === 1) || (keyOf === contentOf && !group.some(mayBeActedOn));
        for (const [index, now] of certain ? group.entries() : []) {
          const old = candidates[index];
          if (old && accept(old, now)) pair(now, old);
        }
      }
    };
    pairBy(contentOf, () => true);
    pairBy(identityOf, (old, now) =>
      oldSiblings.isRecord(old) ? oldSiblings.isSameRecord(old, now) : isSameSubject(old, now),
    );
    const paired = news.filter((now) => pairs.has(now)).map((now) => ({ old: pairs.get(now) as TreeNode, now }));
    for (const now of shuffledAmong(paired, oldSiblings, news)) {
      taken.delete(pairs.get(now) as TreeNode);
      pairs.delete(now);
    }

    // A plain wrapper comes and goes with the number of things in it, so look inside those that found no partner.
    const opened = (
      nodes: readonly TreeNode[],
      siblings: Siblings,
      isLeft: (node: TreeNode) => boolean,
      other: readonly TreeNode[],
    ): readonly TreeNode[] =>
      nodes.flatMap((node) => (isLeft(node) && isBareWrapper(node, siblings, other) ? (node.children ?? []) : [node]));
    const leftOlds = olds.filter(isOrphan);
    const leftNews = news.filter(isNewcomer);
    const [deeperOlds, deeperNews] = [
      opened(olds, oldSiblings, isOrphan, leftNews),
      opened(news, newSiblings, isNewcomer, leftOlds),
    ];
    if (deeperOlds.length === olds.length && deeperNews.length === news.length) break;
    [olds, news] = [deeperOlds, deeperNews];
  }
  pairInPlace(olds, news, isOrphan, isNewcomer, (now) => pairs.get(now)?.ref ?? now.ref, pair);
  return pairs;
}

function mayBeActedOn(node: TreeNode): boolean {
  return hasControl(node) || node.role === 'row' || node.role === 'listitem';
}

function identityOf(node: TreeNode, siblings: Siblings): string | undefined {
  if (node.role === 'text' || node.role === 'cell') return undefined;
  if (siblings.isRecord(node)) return `${node.role} ${siblings.identityOf(node)}`;
  return `${node.role} ${node.name ?? ''} ${node.href ?? ''}`;
}

/** Two panels are about the same thing if they open with the same words, or else have no heading and share most. */
function isSameSubject(old: TreeNode, now: TreeNode): boolean {
  const [before, after] = [wordsOf(old), wordsOf(now)];
  if (before[0] === after[0] || !old.children || !hasControl(old)) return true;
  if (old.children[0]?.role === 'heading') return false;
  const holdsRecords = old.role === 'list' || old.role === 'table' || old.role === 'grid';
  if (holdsRecords) return true;
  // Cards for two products have the same buttons.
  const texts = plainWordsOf(old);
  if (texts.length > 0 && !hasField(old) && !texts.some((word) => after.includes(word))) return false;
  return before.filter((word) => after.includes(word)).length * 2 >= before.length;
}

/** A group that is no record, and that no other group has replaced. */
function isBareWrapper(node: TreeNode, siblings: Siblings, rivals: readonly TreeNode[]): boolean {
  return (
    node.role === 'group' && !node.name && !siblings.isRecord(node) && !rivals.some(({ role }) => role === 'group')
  );
}

/** Text that stands where other text stood is that text, changed. */
function pairInPlace(
  olds: readonly TreeNode[],
  news: readonly TreeNode[],
  isOrphan: (node: TreeNode) => boolean,
  isNewcomer: (node: TreeNode) => boolean,
  refOf: (node: TreeNode) => string,
  pair: (now: TreeNode, old: TreeNode) => void,
): void {
  const positions = new Map(olds.map(({ ref }, index) => [ref, index]));
  let next = 0;
  for (const now of news) {
    const old = olds[next];
    if (!isNewcomer(now)) next = (positions.get(refOf(now)) ?? next - 1) + 1;
    else if (
      old &&
      isOrphan(old) &&
      old.role === now.role &&
      (now.role === 'cell' || (!hasControl(now) && !now.children && !old.children))
    ) {
      pair(now, old);
      next++;
    }
  }
}

function groupBy(nodes: readonly TreeNode[], keyOf: (node: TreeNode) => string | undefined): Map<string, TreeNode[]> {
  const groups = new Map<string, TreeNode[]>();
  for (const node of nodes) {
    const key = keyOf(node);
    if (key !== undefined && !groups.get(key)?.push(node)) groups.set(key, [node]);
  }
  return groups;
}
