import type { TreeNode } from './tree.js';

/** Where a node stands: `position` is its place among its parent's children. */
interface Slot {
  node: TreeNode;
  parent: string | undefined;
  position: number;
}

type Slots = Map<string, Slot | undefined>;

/** Finds a tree's nodes by ref. */
export class TreeIndex {
  readonly root: TreeNode;
  readonly #slots: Slots;
  /** Set once a later index has taken over the slots: what they held here, where they have changed since. */
  #formerSlots: Slots | undefined;

  /**
   * Given the index of an earlier tree of the same document, this costs only as much as the two trees do not share.
   * `earlier` still works afterwards, until this index is followed in turn.
   */
  constructor(root: TreeNode, earlier?: TreeIndex) {
    this.root = root;
    if (earlier?.root.ref === root.ref && !earlier.#formerSlots) {
      this.#slots = earlier.#slots;
      earlier.#formerSlots = new Map();
      this.#file(earlier.#formerSlots);
    } else {
      this.#slots = new Map();
      this.#file();
    }
  }

  has(ref: string): boolean {
    return this.#slot(ref) !== undefined;
  }

  get(ref: string | undefined): TreeNode | undefined {
    return ref === undefined ? undefined : this.#slot(ref)?.node;
  }

  /** The nodes of those refs that are in the tree. */
  all(refs: readonly string[] = []): TreeNode[] {
    return refs.map((ref) => this.get(ref)).filter((node) => node !== undefined);
  }

  parentOf(node: TreeNode): TreeNode | undefined {
    return this.get(this.#slot(node.ref)?.parent);
  }

  positionOf(node: TreeNode): number {
    return this.#slot(node.ref)?.position ?? 0;
  }

  /** The node, its parent and so on up to the root. */
  *lineage(node: TreeNode | undefined): Generator<TreeNode> {
    for (let next = node; next; next = this.parentOf(next)) yield next;
  }

  /** Those refs that are in the tree, and the refs of all their ancestors. */
  withAncestors(refs: Iterable<string>): Set<string> {
    const found = new Set<string>();
    for (const start of refs) {
      let ref = this.has(start) ? start : undefined;
      for (; ref !== undefined && !found.has(ref); ref = this.#slot(ref)?.parent) found.add(ref);
    }
    return found;
  }

  #slot(ref: string): Slot | undefined {
    return this.#formerSlots?.has(ref) ? this.#formerSlots.get(ref) : this.#slots.get(ref);
  }

  /** Files whatever is new under the root and drops what has gone, keeping in `replaced` the slots as they were. */
  #file(replaced?: Slots): void {
    const displaced: TreeNode[] = [];
    const stack: Slot[] = [{ node: this.root, parent: undefined, position: 0 }];
    for (let slot = stack.pop(); slot; slot = stack.pop()) {
      const { ref, children } = slot.node;
      const former = replaced && this.#slots.get(ref);
      replaced?.set(ref, former);
      this.#slots.set(ref, slot);
      if (former?.node === slot.node) continue;
      const formerChildren = former?.node.children;
      const length = Math.max(children?.length ?? 0, formerChildren?.length ?? 0);
      for (let position = 0; position < length; position++) {
        const child = children?.[position];
        const formerChild = formerChildren?.[position];
        if (child === formerChild) continue;
        if (child) stack.push({ node: child, parent: ref, position });
        if (formerChild) displaced.push(formerChild);
      }
    }
    for (let node = displaced.pop(); node && replaced; node = displaced.pop()) {
      if (replaced.has(node.ref)) continue;
      replaced.set(node.ref, this.#slots.get(node.ref));
      this.#slots.delete(node.ref);
      for (const child of node.children ?? []) displaced.push(child);
    }
  }
}

/** The two trees of a step. */
export interface StepTrees {
  before: TreeIndex;
  after: TreeIndex;
}

/** Indexes a step's trees, using up the indexes of the step before. */
export function followTrees(earlier: StepTrees | undefined, before: TreeNode, after: TreeNode): StepTrees {
  const index = new TreeIndex(before, earlier?.after);
  return { before: index, after: new TreeIndex(after, index) };
}
