// Carries refs to a new document or route, by pairing its nodes with those of earlier pages that say the same.
import { placeOf } from '../../../model/address.js';
import { sizeOf } from '../../../model/record.js';
import { descendants, differingFields, type TreeNode } from '../../../model/tree.js';
import type { Matches } from './matching.js';
import { PageIndex } from './page-index.js';
import { acts, FIELD_ROLES, isPlainLink, MESSAGE_ROLES, Siblings, stableText } from './records.js';

const MAX_PAGES = 12;
const MAX_KEPT_NODES = 60_000;
const MAX_TOLD_REFS = 20_000;

/** Takes a new node for an old one, and answers whether it could. */
type Pair = (now: TreeNode, old: TreeNode) => boolean;

interface PastPage {
  site: string;
  url: string;
  tree: TreeNode;
  index?: PageIndex;
}

/** Without a fragment that is not a route. */
export const addressOf = (url: string): string => url.replace(/#(?!!?\/).*/, '');

/** The pages that the agent was last shown, from which a new document takes over the refs of what is the same. */
export class PastPages {
  /** The latest first. */
  #pages: PastPage[] = [];
  /** The controls that observations have named, the latest last. */
  readonly #told = new Set<string>();
  /** The refs carried to a page that the agent has yet to see. True for those that must also be printed again. */
  readonly held = new Map<string, boolean>();

  noteNamed(refs: Iterable<string> = this.held.keys()): void {
    for (const ref of refs) {
      this.held.delete(ref);
      this.#told.delete(ref);
      this.#told.add(ref);
      if (this.#told.size > MAX_TOLD_REFS) this.#told.delete(this.#told.keys().next().value as string);
    }
  }

  noteShown(url: string, tree: TreeNode): void {
    for (const [ref, mustBeNamed] of this.held) if (!mustBeNamed) this.held.delete(ref);
    const site = placeOf(url)?.site;
    if (!site || !tree.children) return;
    const others = this.#pages.filter((page) => addressOf(page.url) !== addressOf(url));
    let room = MAX_KEPT_NODES;
    const fits = (page: PastPage): boolean => {
      room -= sizeOf(page.tree);
      return room >= 0;
    };
    this.#pages = [{ site, url, tree }, ...others].slice(0, MAX_PAGES).filter(fits);
  }

  clear(): void {
    this.#pages = [];
  }

  /**
   * For the nodes of a new view, the ones that they are on earlier pages of its site. `mayPass` says which refs can.
   * A route change keeps what the last view had by itself, so only an earlier view at its own address counts.
   * A ref is held unless a route change has kept it from the view that the agent was last shown.
   */
  match(url: string, tree: TreeNode, mayPass: Pair, isRoute: boolean, actedOn: string | undefined): Matches {
    const site = placeOf(url)?.site;
    const pages = this.#pages.filter((page) => (isRoute ? addressOf(page.url) === addressOf(url) : page.site === site));
    const matches: Matches = new Map();
    const taken = new Set<string>();
    if (pages.length === 0 || sizeOf(tree) > MAX_KEPT_NODES) return matches;
    const index = new PageIndex(tree);
    const inLastView = new Set(
      isRoute ? Array.from(descendants(this.#pages[0]?.tree as TreeNode), ({ ref }) => ref) : [],
    );
    const unchanged = pages.find((page) => addressOf(page.url) === addressOf(url) && areAlike(page.tree, tree));
    const same = unchanged ?? pages.find((page) => showsTheSame(page, url, tree, actedOn));
    for (const page of new Set([same ?? [], isRoute ? [] : pages].flat())) {
      const rule = page === same ? 'the same page was loaded again' : 'an earlier page of the site had it too';
      page.index ??= new PageIndex(page.tree);
      const likeness = page === unchanged ? 'unchanged' : page === same ? 'same' : 'other';
      matchPages(page.index, index, likeness, (now, old) => {
        if (matches.has(now) || taken.has(old.ref) || !mayPass(now, old) || now.control !== old.control) return false;
        matches.set(now, { old, rule });
        taken.add(old.ref);
        if (!inLastView.has(old.ref)) this.held.set(old.ref, this.#told.has(old.ref) && !isPlainLink(old));
        return true;
      });
    }
    return matches;
  }
}

/**
 * Whether a newly loaded page shows what `old` did. It must still say all of it, though messages may have gone and fields
 * been emptied. At the same address, a row with its own buttons is judged by itself. At another, it can only be a form
 * that was sent, and has come back with something more to say.
 */
function showsTheSame(old: PastPage, url: string, tree: TreeNode, actedOn: string | undefined): boolean {
  const [before, after] = [addressOf(old.url), addressOf(url)];
  const wasSent = (): boolean =>
    String(old.url.match(/\d+/g)) === String(url.match(/\d+/g)) &&
    [...descendants(old.tree)].some((node) => node.ref === actedOn && acts(node));
  if (before !== after && !wasSent()) return false;

  const wordOf = (node: TreeNode): string => stableText(node) + (isPlainLink(node) ? node.href : '');
  let stable: Set<string> | undefined;
  const words = (): Set<string> => (stable ??= new Set(Array.from(descendants(tree), wordOf)));
  // Finding the ages in every text is slow, and most texts have not changed by a letter.
  const exactly = (it: TreeNode): string => [it.role, it.control, it.name, it.value, it.datetime, it.href].join('\0');
  const exact = new Set(Array.from(descendants(tree), exactly));
  const filled = [...descendants(tree)].filter(({ role, value }) => FIELD_ROLES.has(role) && value);
  const isKept = (node: TreeNode): boolean => {
    if (MESSAGE_ROLES.has(node.role)) return true;
    if (FIELD_ROLES.has(node.role) && !filled.some(({ name }) => name === node.name)) return true;
    const siblings = new Siblings(node.children ?? []);
    return (
      (exact.has(exactly(node)) || words().has(wordOf(node))) &&
      siblings.nodes.every((it) => (before === after && siblings.isListed(it)) || isKept(it))
    );
  };
  return (
    isKept(old.tree) && (before === after || words().size > new Set(Array.from(descendants(old.tree), wordOf)).size)
  );
}

/** Pairs the nodes of `now` that are certainly those of `old`: a control that acts, only if the page is the same. */
function matchPages(old: PageIndex, now: PageIndex, likeness: 'unchanged' | 'same' | 'other', pair: Pair): void {
  const isSamePage = likeness !== 'other';
  const isAlike = (at: number, was: number): boolean =>
    likeness === 'unchanged' ? at in now.entries : now.hasSameKey(at, old, was);
  const pairs: [TreeNode, TreeNode][] = [];
  const take = (at: number, was: number): boolean => {
    const [entry, former] = [now.entries[at], old.entries[was]];
    if (!entry || !former || !pair(entry.node, former.node)) return false;
    pairs.push([entry.node, former.node]);
    return true;
  };
  const isIdentical =
    isSamePage && old.entries.length === now.entries.length && now.entries.every((_, at) => isAlike(at, at));
  const anchors = isIdentical
    ? Array.from(now.entries.keys(), (at): [number, number] => [at, at])
    : now.uniquePairs(old).filter(([at]) => isSamePage || !now.entries[at]?.acts);
  // What is not unique is paired by standing next to something that is.
  const anchored = new Set(anchors.filter((anchor) => take(...anchor)));
  const ends = new Set(Array.from(anchored, ([at]) => at));
  for (const [at, was] of anchored) {
    for (const way of [1, -1]) {
      for (let by = way; !ends.has(at + by) && isAlike(at + by, was + by); by += way)
        if (!now.entries[at + by]?.acts) take(at + by, was + by);
    }
  }
  for (const [child, former] of pairs) {
    const [parent, was] = [now.parents.get(child), old.parents.get(former)];
    const isContainer =
      parent && parent.role === was?.role && parent.role !== 'page' && !parent.control && !was.control;
    if (isContainer && pair(parent, was)) pairs.push([parent, was]);
  }
}

/** Whether the two differ in nothing but their refs. */
function areAlike(a: TreeNode, b: TreeNode): boolean {
  const [left, right] = [a.children ?? [], b.children ?? []];
  return (
    left.length === right.length &&
    differingFields(a, b).length === 0 &&
    left.every((child, at) => areAlike(child, right[at] as TreeNode))
  );
}
