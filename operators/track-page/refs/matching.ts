// Pairs new elements with the removed ones that they replace, as when a framework renders a part again.
import { groupBy } from '../../../model/sequence.js';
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

export function contentOf(node: TreeNode): string {
  let content = contentCache.get(node);
  if (content === undefined) {
    content = `${node.role} ${node.name ?? ''} ${node.href ?? ''}[${node.children?.map(contentOf) ?? ''}]`;
    contentCache.set(node, content);
  }
  return content;
}

/** An old node that a new one is, and the rule that says so. */
export interface Match {
  old: TreeNode;
  rule: string;
}

interface Pairing {
  /** Nodes are paired only if they have a key, and are alone in having it. */
  keyOf(node: TreeNode, siblings: Siblings): string | undefined;
  accepts(old: TreeNode, now: TreeNode, before: Siblings): boolean;
  /** Equal things with nothing to act on can be paired in order: a mistake there harms nobody. */
  inOrder?: true;
}

export const KEEP_RULES: Record<string, Pairing> = {
  'it was rendered again, unchanged': { keyOf: contentOf, accepts: () => true, inOrder: true },
  'it was rendered again, and is the same control or record': {
    keyOf: identityOf,
    accepts: (old, now, before) => (before.isRecord(old) ? before.isSameRecord(old, now) : isSameSubject(old, now)),
  },
};

/** For each new node that is certainly an old one rendered again, that old one. */
export function matchReplacements(before: Generation, after: Generation): Map<TreeNode, Match> {
  const pairs = new Map<TreeNode, Match>();
  const taken = new Set<TreeNode>();
  let [olds, news] = [before.all, after.all];
  const isOrphan = (node: TreeNode): boolean => before.unmatched(node) && !taken.has(node);
  const isNewcomer = (node: TreeNode): boolean => after.unmatched(node) && !pairs.has(node);
  const pair = (now: TreeNode, old: TreeNode, rule = 'it stands where other text stood'): void => {
    pairs.set(now, { old, rule });
    taken.add(old);
  };

  while (olds.some(isOrphan) && news.some(isNewcomer)) {
    const [oldSiblings, newSiblings] = [new Siblings(olds), new Siblings(news)];
    for (const [rule, { keyOf, accepts, inOrder }] of Object.entries(KEEP_RULES)) {
      const oldGroups = groupBy(olds.filter(isOrphan), (node) => keyOf(node, oldSiblings));
      for (const [key, group] of groupBy(news.filter(isNewcomer), (node) => keyOf(node, newSiblings))) {
        const candidates = (key !== undefined && oldGroups.get(key)) || [];
        const certain = (group.length === 1 && candidates.length === 1) || (inOrder && !group.some(mayBeActedOn));
        for (const [index, now] of certain ? group.entries() : []) {
          const old = candidates[index];
          if (old && accepts(old, now, oldSiblings)) pair(now, old, rule);
        }
      }
    }
    const paired = news.filter((now) => pairs.has(now)).map((now) => ({ old: pairs.get(now)?.old as TreeNode, now }));
    for (const now of shuffledAmong(paired, oldSiblings, news)) {
      taken.delete(pairs.get(now)?.old as TreeNode);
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
  pairInPlace(olds, news, isOrphan, isNewcomer, (now) => pairs.get(now)?.old.ref ?? now.ref, pair);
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
