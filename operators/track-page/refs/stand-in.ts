// A page may be drawn again in so many stages that no ref is carried through. The ends can still be compared.
import { isText } from '../../../model/node-kinds.js';
import { recordOf } from '../../../model/record.js';
import { isCommand, isTab } from '../../../model/target/guess.js';
import { PlacedTree } from '../../../model/target/placed-tree.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { TreeIndex } from '../../../model/tree-index.js';
import { MAX_RECORD_WORDS, plainWordOf, stableText, wordsOf } from './records.js';

/** The control of `now` that is `old` of `shown` drawn again: the only one of its name among the same words, in both. */
export function standInFor(old: TreeNode, shown: TreeNode, now: TreeNode): TreeNode | undefined {
  const [before, after] = [new TreeIndex(shown), new TreeIndex(now)];
  if (!old.control) return old.role === 'group' ? holderOfControls(old, after) : undefined;
  const namesakesIn = (root: TreeNode): TreeNode[] =>
    [...descendants(root)].filter(
      ({ control, role, name, href }) => control && role === old.role && name === old.name && href === old.href,
    );
  const [olds, news] = [namesakesIn(shown), namesakesIn(now)];
  const isNamed = old.name !== undefined && olds.length === 1 && news.length === 1;
  const wordsAround = (node: TreeNode, tree: TreeIndex): string[] => {
    const wordsIn = (holder: TreeNode): string[] =>
      [...descendants(holder)].flatMap((it) => (it !== node && plainWordOf(it) && stableText(it)) || []);
    const near = [...tree.lineage(node)].filter((it) => wordsOf(it).length <= MAX_RECORD_WORDS);
    const holder = recordOf(node, tree) ?? (isNamed ? undefined : near.find((it) => wordsIn(it).length > 0));
    return holder ? wordsIn(holder) : [];
  };
  const words = wordsAround(old, before);
  const isAlike = (tree: TreeIndex) => (node: TreeNode) => {
    const own = wordsAround(node, tree);
    return isNamed ? words.every((it) => own.includes(it)) : words.length > 0 && String(own) === String(words);
  };
  const [only, other] = news.filter(isAlike(after));
  return only && !other && !before.has(only.ref) && olds.filter(isAlike(before)).length === 1 ? only : undefined;
}

/** The smallest part that holds the controls which a group had, if most of them are still there. */
function holderOfControls(old: TreeNode, tree: TreeIndex): TreeNode | undefined {
  const refs = [...descendants(old)].flatMap(({ control, ref }) => (control ? ref : []));
  const kept = tree.all(refs);
  const holdsAll = (holder: TreeNode): boolean => kept.every((node) => [...tree.lineage(node)].includes(holder));
  return kept.length > 1 && kept.length * 2 > refs.length ? [...tree.lineage(kept[0])].find(holdsAll) : undefined;
}

/** An entry of a menu in which one is chosen does the same whichever record the page shows. */
export function onlyLeads(node: TreeNode, page: TreeNode): boolean {
  const tree = new PlacedTree(page);
  // Plain buttons beside a chosen one may be verdicts on the record.
  const isWay = /^(?:tab|link)$/.test(node.role) || [...tree.lineage(node)].some(({ role }) => role === 'navigation');
  return isWay && isTab(node, tree) && !isCommand(node) && !recordOf(node, tree)?.children?.some(isText);
}
