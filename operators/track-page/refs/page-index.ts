// What the nodes of a page are known by, on another load of it or on another page of its site.
import { hasRecordRole } from '../../../model/record.js';
import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { withoutTimes } from '../../wording/ages.js';
import { acts, isNavigation, isPlainLink, MAX_RECORD_WORDS, plainWordOf, Siblings, wordsOf } from './records.js';

/** How many nodes on either side of a control that has twins say what it is for. */
const CONTEXT_NODES = 8;

/** A node that says something, in reading order. */
interface Entry {
  node: TreeNode;
  /** Equal for two nodes that say the same. */
  kind: string;
  /** Equal for two nodes that may be the same. It is only the kind until that has been asked for. */
  key: string;
  /** It is a control, and what it does may depend on where it stands. */
  acts: boolean;
}

interface Said {
  node: TreeNode;
  word: string;
}

/** Keys are worked out a kind at a time, since most of a new page is on no earlier one. */
export class PageIndex {
  readonly entries: Entry[] = [];
  readonly parents = new Map<TreeNode, TreeNode>();
  readonly #placesByKind: Map<string, number[]>;
  readonly #unique = new Map<string, Map<string, number>>();
  readonly #recordWords = new Map<TreeNode, Said[]>();

  constructor(page: TreeNode) {
    const visit = (parent: TreeNode, inNavigation: boolean): void => {
      for (const node of parent.children ?? []) {
        this.parents.set(node, parent);
        const kind = (node.name || node.control) && kindOf(node);
        if (kind) this.entries.push({ node, kind, key: kind, acts: acts(node, inNavigation) });
        visit(node, inNavigation || isNavigation(node));
      }
    };
    visit(page, false);
    this.#placesByKind = groupBy(this.entries.keys(), (at) => this.entries[at]?.kind as string);
  }

  hasSameKey(at: number, other: PageIndex, was: number): boolean {
    const [entry, former] = [this.entries[at], other.entries[was]];
    if (!entry || entry.kind !== former?.kind) return false;
    this.#uniqueOf(entry.kind);
    other.#uniqueOf(entry.kind);
    return entry.key === former.key;
  }

  /** The places, here and there, of the entries that are alone in having their key on both pages. In reading order. */
  uniquePairs(other: PageIndex): [at: number, was: number][] {
    const pairs: [number, number][] = [];
    for (const kind of other.#placesByKind.keys()) {
      for (const [key, at] of this.#placesByKind.has(kind) ? this.#uniqueOf(kind) : []) {
        const was = other.#uniqueOf(kind).get(key);
        if (was !== undefined) pairs.push([at, was]);
      }
    }
    return pairs.sort(([a], [b]) => a - b);
  }

  /** Gives the entries of a kind their keys. Returns the places of those that are alone in having theirs. */
  #uniqueOf(kind: string): Map<string, number> {
    const known = this.#unique.get(kind);
    if (known) return known;
    const { entries } = this;
    const ofKind = this.#placesByKind.get(kind) ?? [];
    const placesByKey = () => groupBy(ofKind, (at) => entries[at]?.key as string);
    const twins = ofKind.map((at) => entries[at] as Entry);
    if (twins[0]?.node.control) bindToRecords(twins, this.parents, this.#saidIn);
    // In a list with no element for each record, twins are told apart by all that stands between them.
    for (const places of twins.length > 1 ? placesByKey().values() : []) {
      for (const [index, at] of places.length > 1 ? places.entries() : []) {
        const entry = entries[at] as Entry;
        const start = Math.max(places[index - 1] ?? 0, at - CONTEXT_NODES);
        const end = Math.min(places[index + 1] ?? entries.length, at + CONTEXT_NODES);
        if (entry.acts) entry.key += ` among ${wordsIn(entries, start, end)}`;
      }
    }
    const unique = new Map<string, number>();
    for (const [key, [at = 0, twin]] of placesByKey()) if (twin === undefined) unique.set(key, at);
    this.#unique.set(kind, unique);
    return unique;
  }

  readonly #saidIn = (record: TreeNode): Said[] => {
    const said = this.#recordWords.get(record) ?? wordsInRecord(record, this.parents);
    this.#recordWords.set(record, said);
    return said;
  };
}

/** A control belongs to the rows and items around it, and to the largest part that holds it and none of its twins. */
function bindToRecords(
  twins: readonly Entry[],
  parents: ReadonlyMap<TreeNode, TreeNode>,
  saidIn: (record: TreeNode) => Said[],
): void {
  const lineages = twins.map(({ node }) => {
    const around: TreeNode[] = [];
    for (let at = parents.get(node); at && wordsOf(at).length <= MAX_RECORD_WORDS; at = parents.get(at))
      around.push(at);
    return around;
  });
  const holders = groupBy(twins.length > 1 ? lineages.flat() : [], (container) => container);
  for (const [index, entry] of twins.entries()) {
    // Equal links in unlike places are the same link twice. In a series of cards, a script may tell them apart.
    const isRecord = (part: TreeNode): boolean =>
      hasRecordRole(part) ||
      part.role === 'treeitem' ||
      (twins.length > 1
        ? holders.get(part)?.length === 1 && (entry.acts || Siblings.in(parents.get(part)).isRecord(part))
        : entry.acts && Siblings.in(parents.get(part)).mayBeRecord(part));
    const record = lineages[index]?.findLast(isRecord);
    if (record)
      entry.key += saidIn(record)
        .filter(({ node }) => node !== entry.node)
        .map(({ word }) => word);
  }
}

function wordsInRecord(record: TreeNode, parents: ReadonlyMap<TreeNode, TreeNode>): Said[] {
  const said: Said[] = [];
  for (const node of descendants(record)) {
    // When it happened tells two records apart, and how long ago that is does not.
    const word = isPermalink(node) ? node.href : (node.datetime ?? plainWordOf(node));
    if (word !== undefined && !isPermalink(parents.get(node) as TreeNode)) said.push({ node, word });
  }
  return said;
}

function wordsIn(entries: readonly Entry[], start: number, end: number): string[] {
  const said = entries.slice(Math.max(0, start), end).filter(({ node, acts }) => !acts && node.role !== 'main');
  return said.map(({ node }) => node.datetime ?? withoutTimes(node.name ?? ''));
}

/** It leads to a numbered place in the page, and is mostly named by a time. */
function isPermalink({ role, href = '' }: TreeNode): boolean {
  return role === 'link' && /^#.*\d/.test(href);
}

/** A link keeps its kind when a count in its name moves on. */
function kindOf(node: TreeNode): string {
  if (isPermalink(node)) return `link ${node.href} `;
  const name =
    node.datetime ??
    (node.control && node.children ? withoutTimes(String(wordsOf(node).slice(0, 2))) : (node.name ?? node.value ?? ''));
  return `${node.role} ${node.href ?? ''} ${isPlainLink(node) ? maskDigits(name) : name} `;
}
