// What an element is, in terms that hold in another run: its role, name, record and place.
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';
import { plainWordOf, Siblings, wordsOf } from '../track-page/refs/records.js';
import { title } from '../wording/node.js';
import { isRegion } from '../wording/roles.js';
import { ageIn, type Scrub } from './page.js';

export interface Locator {
  /** `button "Save"`. */
  title: string;
  /** The words that tell its record from the others, if it is in one. */
  record: string;
  /** The regions and the named containers that it is in, the nearest first. */
  places: string[];
  /** The headings that it stands under, the nearest first. */
  headings: string[];
  /** All that its record says, also where that changes by itself. */
  says: string[];
  /** What the nearest row, item or card says, and then each one around that. */
  records: string[][];
  /** Outside a record, the nearest words before and after it in its region. */
  between: string[];
  /** The controls that it stands among, and its position there. */
  peers: { titles: string[]; position: number };
}

const MAX_PEERS = 12;

/** Describes the elements of one tree. */
export class Locators {
  readonly #index: TreeIndex;
  readonly #nodes: TreeNode[];
  readonly #siblings = new Map<TreeNode, Siblings>();

  constructor(
    tree: TreeNode,
    private readonly noisyRefs: ReadonlySet<string>,
    private readonly scrub: Scrub,
  ) {
    this.#index = new TreeIndex(tree);
    this.#nodes = [...descendants(tree)].slice(1);
  }

  /** In the order of a page's lines. */
  get nodes(): readonly TreeNode[] {
    return this.#nodes;
  }

  titleOf(node: TreeNode): string {
    return title({ ...node, name: this.scrub((ageIn(node) ?? node).name ?? '') }, Infinity, false);
  }

  of(node: TreeNode): Locator {
    const containers = [...this.#index.lineage(node)].slice(1, -1);
    const holders = containers.filter((it) => this.#siblingsOf(it).isRecord(it));
    const records = holders.map((it) => this.#plainWordsOf(it));
    const region = containers.find(isRegion) ?? this.#index.root;
    return {
      title: this.titleOf(node),
      record: this.#identityOf(holders, records, node),
      places: containers.filter((it) => isRegion(it) || it.name).map((it) => this.titleOf(it)),
      headings: this.#headingsOver(node, containers),
      says: holders.map((it) => this.#allWordsOf(it)).find(({ length }) => length > 0) ?? [],
      records,
      between: records.some(({ length }) => length > 0) ? [] : this.#wordsBeside(node, region),
      peers: this.#peersOf(node, containers),
    };
  }

  #siblingsOf(node: TreeNode): Siblings {
    const parent = this.#index.parentOf(node) as TreeNode;
    if (!this.#siblings.has(parent)) this.#siblings.set(parent, new Siblings(parent.children ?? []));
    return this.#siblings.get(parent) as Siblings;
  }

  #identityOf(holders: TreeNode[], records: string[][], node: TreeNode): string {
    const at = records.findIndex(({ length }) => length > 0);
    const [holder, words = []] = [holders[at], records[at]];
    const identity = holder
      ? this.#siblingsOf(holder)
          .identityOf(holder)
          .map((it) => this.scrub(it).trim())
      : [];
    const steady = identity.filter((word) => words.includes(word));
    return (steady.length > 0 ? steady : words.slice(0, 1)).filter((word) => word !== node.name).join(' ');
  }

  #plainWordsOf(record: TreeNode): string[] {
    return [...descendants(record)].flatMap((node) => this.#steadyWords(node) || []);
  }

  #allWordsOf(record: TreeNode): string[] {
    return [...descendants(record)].flatMap(
      (node) => (!ageIn(node) && this.scrub(plainWordOf(node) ?? '').trim()) || [],
    );
  }

  /** At each level, the last one before it. Those of the rows and sections beside its own are theirs. */
  #headingsOver(node: TreeNode, containers: TreeNode[]): string[] {
    return [node, ...containers].flatMap((inner) => {
      const siblings = this.#index.parentOf(inner)?.children ?? [];
      const heading = siblings.slice(0, siblings.indexOf(inner)).findLast(({ role }) => role === 'heading');
      return heading ? this.#plainWordsOf(heading).join(' ') : [];
    });
  }

  /** What a node says, unless it changes by itself or is ignored. */
  #steadyWords(node: TreeNode): string {
    const words = plainWordOf(node);
    const isNoise = (): boolean => [...this.#index.lineage(node)].some(({ ref }) => this.noisyRefs.has(ref));
    return !words || ageIn(node) || isNoise() ? '' : this.scrub(words).trim();
  }

  #wordsBeside(node: TreeNode, region: TreeNode): string[] {
    const at = this.#nodes.indexOf(node);
    return [-1, 1].map((by) => {
      for (let next = at + by, other = this.#nodes[next]; other; next += by, other = this.#nodes[next]) {
        const lineage = [...this.#index.lineage(other)];
        if (!lineage.includes(region)) break;
        // A link often names the thing that the buttons beside it act on.
        const words = lineage.some(({ control, role }) => control && role !== 'link') ? '' : this.#steadyWords(other);
        if (words) return words;
      }
      return '';
    });
  }

  #peersOf(node: TreeNode, containers: TreeNode[]): Locator['peers'] {
    for (const container of [...containers, this.#index.root]) {
      if (wordsOf(container).length > 5 * MAX_PEERS) break;
      const controls = [...descendants(container)].filter((it) => it === node || (it.control && it !== container));
      if (controls.length > MAX_PEERS) break;
      if (controls.length > 1)
        return { titles: controls.map((it) => this.titleOf(it)), position: controls.indexOf(node) };
    }
    return { titles: [], position: 0 };
  }
}

/** Whether `found` is in the same place and record as `wanted`, with `same` for two texts. */
export function fits(wanted: Locator, found: Locator, same: (wanted: string, found: string) => boolean): boolean {
  const equal = (a: string[], b: string[]): boolean =>
    a.length === b.length && a.every((it, at) => same(it, b[at] as string));
  return (
    same(wanted.title, found.title) &&
    equal(wanted.places, found.places) &&
    equal(wanted.headings, found.headings) &&
    equal(wanted.between, found.between) &&
    wanted.records.length === found.records.length &&
    // An outer record is often a section, whose other rows are not this one's business.
    wanted.records.every((words, at) => {
      const others = found.records[at] as string[];
      return at === 0 ? equal(words, others) : equal(words.slice(0, 1), others.slice(0, 1));
    })
  );
}

/** `button "Delete" in "Invoice 7 Paid"`. */
export function locatorWords({ title: words, record }: Locator, limit = 50): string {
  return record && !words.includes(record) ? `${words} in ${quoted(record, limit)}` : words;
}

/** The same, with all that tells it from its like. */
export function placeWords(locator: Locator): string {
  const [before, after] = locator.between.map((words) => words && quoted(words, 40));
  const places = locator.places.slice(0, 1).map((place) => `in ${place}`);
  const heading = locator.headings.find(Boolean);
  if (heading && heading !== locator.between[0]) places.push(`under ${quoted(heading, 40)}`);
  const record = locator.records.find(({ length }) => length > 0)?.join(' ') ?? '';
  return [locatorWords({ ...locator, record }, 80), ...places, before && `after ${before}`, after && `before ${after}`]
    .filter(Boolean)
    .join(', ');
}
