import { placeOf } from '../../../model/address.js';
import { isTextRef } from '../../../model/ref.js';
import { descendants, foldTree, type TreeNode } from '../../../model/tree.js';
import { contentOf, type Match, matchReplacements } from './matching.js';
import { keysOf } from './page-keys.js';
import { wordsOf } from './records.js';

const MAX_PAGES = 12;
/** A larger page takes over refs only from itself, which needs no keys. */
const MAX_KEYED_NODES = 5000;
const MAX_KEPT_NODES = 60_000;

interface PastPage {
  place: NonNullable<ReturnType<typeof placeOf>>;
  tree: TreeNode;
  keys?: ReturnType<typeof keysOf>;
}

const sizeOf = foldTree<number>((_node, children) => children.reduce((sum, size) => sum + size, 1));

/** The pages that the agent was last shown, from which a new document takes over the refs of what is the same. */
export class PastPages {
  /** The latest first. */
  #pages: PastPage[] = [];

  note(url: string, tree: TreeNode): void {
    const place = placeOf(url);
    if (!place) return;
    const others = this.#pages.filter((page) => page.tree.ref !== tree.ref && page.place.page !== place.page);
    let room = MAX_KEPT_NODES;
    const fits = (page: PastPage): boolean => {
      room -= sizeOf(page.tree);
      return room >= 0;
    };
    this.#pages = [{ place, tree }, ...others].slice(0, MAX_PAGES).filter(fits);
  }

  /** For the nodes of a new document, the ones that they are on earlier pages of its site. `isFree` refs may pass. */
  match(url: string, tree: TreeNode, isFree: (ref: string) => boolean): Map<TreeNode, Match> {
    const place = placeOf(url);
    const pages = this.#pages.filter((page) => page.place.site === place?.site);
    const matches = new Map<TreeNode, Match>();
    const taken = new Set<string>();
    const pair = (now: TreeNode, old: TreeNode, rule: string): void => {
      if (matches.has(now) || taken.has(old.ref) || !isFree(old.ref) || (now.control && isTextRef(old.ref))) return;
      matches.set(now, { old, rule });
      taken.add(old.ref);
    };
    const visits = pages.filter((page) => page.place.path === place?.path && headingOf(page.tree) === headingOf(tree));
    const same = visits.find((page) => page.place.page === place?.page) ?? visits[0];
    if (same) pairWithin(same.tree, tree, (now, old) => pair(now, old, 'the same page was loaded again'));
    if (pages.length === 0 || sizeOf(tree) > MAX_KEYED_NODES || matches.size === sizeOf(tree) - 1) return matches;
    const keys = keysOf(tree);
    for (const page of new Set([same ?? [], pages].flat())) {
      page.keys ??= sizeOf(page.tree) > MAX_KEYED_NODES ? [] : keysOf(page.tree);
      for (const [kind, olds] of page.keys.entries()) {
        for (const [key, now] of keys[kind] ?? []) {
          const old = olds.get(key);
          if (old) pair(now, old, 'an earlier page of the site had it too');
        }
      }
    }
    return matches;
  }
}

/** The rules for a part that is rendered again, from the top down. */
function pairWithin(before: TreeNode, after: TreeNode, pair: (now: TreeNode, old: TreeNode) => void): void {
  const [olds, news] = [before.children ?? [], after.children ?? []];
  const unmatched = (): boolean => true;
  const pairs =
    olds.length === news.length && olds.every((old, at) => contentOf(old) === contentOf(news[at] as TreeNode))
      ? news.map((now, at) => [now, { old: olds[at] as TreeNode }] as const)
      : matchReplacements({ all: olds, unmatched }, { all: news, unmatched });
  for (const [now, { old }] of pairs) {
    pair(now, old);
    if (now.children) pairWithin(old, now, pair);
  }
}

/** One address may show one subject after another, as a wizard or a queue does. */
function headingOf(page: TreeNode): string {
  for (const node of descendants(page)) if (node.role === 'heading') return wordsOf(node)[0] ?? '';
  return '';
}
