// Pairs the nodes of two documents by what they say, wherever they stand in their trees.
import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { MAX_RECORD_WORDS, plainWordsOf, Siblings, wordsOf } from './records.js';

/** What is in these belongs to the site, and not to the page's subject. */
const SITE_PARTS = new Set(['banner', 'navigation', 'contentinfo', 'search']);
/** In a part with no more words than this, any text may be what its controls are about. In a larger one, its headings. */
const MAX_CARD_WORDS = 12;
/** Two parts that are built alike are as often columns. Their equal controls are twins in any case. */
const MIN_CARDS = 3;
/** How many nodes before a control, or on either side of one that has twins, say what it is for. */
const CONTEXT_NODES = { single: 4, twin: 8 };

/** A node that says something, in reading order. */
interface Entry {
  node: TreeNode;
  /** Equal for two nodes that may be the same. */
  key: string;
  /** It is a control, and what it does may depend on where it stands. */
  acts: boolean;
  /** Its key has the words of its row or card. */
  inRecord: boolean;
  /** The headings and texts over it, which tell one page's subject from another's. */
  subject: string;
}

export interface PageIndex {
  entries: Entry[];
  /** The places of the entries that are alone in having their key. */
  unique: Map<string, number>;
  parents: Map<TreeNode, TreeNode>;
}

/** A link to an address does the same on every page, whatever stands around it. */
export function isPlainLink({ role, href }: TreeNode): boolean {
  return role === 'link' && href !== undefined && /^(\/|https?:|file:|mailto:)/.test(href);
}

export function indexPage(page: TreeNode): PageIndex {
  const entries: Entry[] = [];
  const parents = new Map<TreeNode, TreeNode>();
  const visit = (parent: TreeNode, record: readonly string[], outer: string): void => {
    const siblings = new Siblings(parent.children ?? []);
    const subject = SITE_PARTS.has(parent.role) ? '' : outer + subjectOf(parent);
    for (const node of siblings.nodes) {
      parents.set(node, parent);
      const own = siblings.isRecord(node, MIN_CARDS) ? [...record, ...plainWordsOf(node)] : record;
      const acts = node.control === true && !isPlainLink(node);
      // A row's controls belong to its record.
      const key = keyOf(node) + (node.control ? own.filter((word) => word !== node.name) : '');
      if (node.name || node.control) entries.push({ node, key, acts, inRecord: own.length > 0, subject });
      if (node.children) visit(node, own, subject);
    }
  };
  visit(page, [], '');
  const placesByKey = () => groupBy(entries.keys(), (at) => entries[at]?.key as string);
  // In a list with no element for each record, twins are told apart by all that stands between them.
  const contexts = [...placesByKey().values()].flatMap((places) =>
    places.length > 1 && entries[places[0] as number]?.acts
      ? places.map((at, index) => {
          const start = Math.max(places[index - 1] ?? 0, at - CONTEXT_NODES.twin);
          const end = Math.min(places[index + 1] ?? entries.length, at + CONTEXT_NODES.twin);
          return [entries[at] as Entry, wordsIn(entries, start, end)] as const;
        })
      : [],
  );
  for (const [entry, words] of contexts) entry.key += ` among ${words}`;
  const unique = [...placesByKey()].flatMap(([key, [at = 0, twin]]) => (twin ? [] : [[key, at] as const]));
  return { entries, unique: new Map(unique), parents };
}

/** Offers `pair` each node of `now` that is certainly one of `old`. It answers whether the two are paired. */
export function matchPages(
  old: PageIndex,
  now: PageIndex,
  isSamePage: boolean,
  pair: (now: TreeNode, old: TreeNode) => boolean,
): void {
  const pairs: [TreeNode, TreeNode][] = [];
  const take = (at: number, was: number): boolean => {
    const [entry, former] = [now.entries[at], old.entries[was]];
    if (!entry || entry.key !== former?.key || !pair(entry.node, former.node)) return false;
    pairs.push([entry.node, former.node]);
    return true;
  };
  const isIdentical =
    isSamePage &&
    old.entries.length === now.entries.length &&
    now.entries.every(({ key }, at) => key === old.entries[at]?.key);
  const anchors = isIdentical
    ? Array.from(now.entries.keys(), (at) => [at, at] as const)
    : [...now.unique].flatMap(([key, at]) => {
        const was = old.unique.get(key);
        return was !== undefined && meansTheSame(old, was, now, at, isSamePage) ? [[at, was] as const] : [];
      });
  // What is not unique is paired by standing next to something that is.
  const anchored = new Set(anchors.filter((anchor) => take(...anchor)));
  const ends = new Set(Array.from(anchored, ([at]) => at));
  for (const [at, was] of anchored) {
    for (const way of [1, -1]) {
      for (let by = way; !ends.has(at + by); by += way) {
        const entry = now.entries[at + by];
        if (!entry || entry.key !== old.entries[was + by]?.key) break;
        if (!entry.acts) take(at + by, was + by);
      }
    }
  }
  for (const [child, former] of pairs) {
    const [parent, was] = [now.parents.get(child), old.parents.get(former)];
    const isContainer =
      parent && parent.role === was?.role && parent.role !== 'page' && !parent.control && !was.control;
    if (isContainer && pair(parent, was)) pairs.push([parent, was]);
  }
}

/** A control is another one if words that stood just before it have gone, or if another page puts it in other company. */
function meansTheSame(old: PageIndex, was: number, now: PageIndex, at: number, isSamePage: boolean): boolean {
  const { node, acts, inRecord, subject } = now.entries[at] as Entry;
  // A closed menu's button only opens it, and what it holds is shown before it can be used.
  if (!acts || (node.role === 'button' && node.expanded === false)) return true;
  const hasSameNeighbour = [-1, 1].some((by) => now.entries[at + by]?.key === old.entries[was + by]?.key);
  if (!isSamePage && (subject !== old.entries[was]?.subject || !hasSameNeighbour)) return false;
  if (inRecord) return true;
  const { single } = CONTEXT_NODES;
  const before = wordsIn(now.entries, at - 2 * single, at);
  return wordsIn(old.entries, was - single, was).every((word) => before.includes(word));
}

function wordsIn(entries: readonly Entry[], start: number, end: number): string[] {
  const said = entries.slice(Math.max(0, start), end).filter(({ node, acts }) => !acts && node.role !== 'main');
  return said.map(({ node }) => node.name ?? '');
}

/** A link keeps its key when a count in its name moves on. */
function keyOf(node: TreeNode): string {
  const name = node.name ?? String(wordsOf(node).slice(0, 2));
  return `${node.role} ${node.href ?? ''} ${isPlainLink(node) ? maskDigits(name) : name} `;
}

function subjectOf(container: TreeNode): string {
  const { length } = wordsOf(container);
  if (length > MAX_RECORD_WORDS) return '';
  const tells = ({ role, inline }: TreeNode): boolean =>
    role === 'heading' || (length <= MAX_CARD_WORDS && (role === 'text' || inline === true));
  const texts = container.children?.filter(tells).flatMap((child) => [...descendants(child)]) ?? [];
  return String(texts.map(({ name, control }) => (control ? '' : name)));
}
