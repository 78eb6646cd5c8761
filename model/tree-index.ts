import type { TreeNode } from './tree.js';

/** Where a node stands: `position` is its place among its parent's children. */
interface Slot {
  node: TreeNode;
  parent: string | undefined;
  position: number;
}

/** Finds a tree's nodes by ref. Following one tree to the next costs only as much as the two do not share. */
export class TreeIndex {
  readonly #slots = new Map<string, Slot>();
  #root: TreeNode;

  constructor(root: TreeNode) {
    this.#root = root;
    this.#enter(root);
  }

  get root(): TreeNode {
    return this.#root;
  }

  follow(root: TreeNode): this {
    if (root.ref !== this.#root.ref) this.#slots.clear();
    this.#root = root;
    const displaced = this.#enter(root);
    for (let node = displaced.pop(); node; node = displaced.pop()) {
      const slot = this.#slots.get(node.ref);
      if (!slot || this.#isHeld(slot)) continue;
      this.#slots.delete(node.ref);
      for (const child of node.children ?? []) displaced.push(child);
    }
    return this;
  }

  has(ref: string): boolean {
    return this.#slots.has(ref);
  }

  get(ref: string | undefined): TreeNode | undefined {
    return ref === undefined ? undefined : this.#slots.get(ref)?.node;
  }

  /** The nodes of those refs that are in the tree. */
  all(refs: readonly string[] = []): TreeNode[] {
    return refs.flatMap((ref) => this.get(ref) ?? []);
  }

  parentOf(node: TreeNode): TreeNode | undefined {
    return this.get(this.#slots.get(node.ref)?.parent);
  }

  positionOf(node: TreeNode): number {
    return this.#slots.get(node.ref)?.position ?? 0;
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
      for (; ref !== undefined && !found.has(ref); ref = this.#slots.get(ref)?.parent) found.add(ref);
    }
    return found;
  }

  /** Files whatever is new under `root`, and returns the former children whose places were taken. */
  #enter(root: TreeNode): TreeNode[] {
    const displaced: TreeNode[] = [];
    const stack: Slot[] = [{ node: root, parent: undefined, position: 0 }];
    for (let slot = stack.pop(); slot; slot = stack.pop()) {
      const { node } = slot;
      const former = this.#slots.get(node.ref)?.node;
      this.#slots.set(node.ref, slot);
      if (former === node) continue;
      const length = Math.max(node.children?.length ?? 0, former?.children?.length ?? 0);
      for (let position = 0; position < length; position++) {
        const child = node.children?.[position];
        const formerChild = former?.children?.[position];
        if (child === formerChild) continue;
        if (child) stack.push({ node: child, parent: node.ref, position });
        if (formerChild && formerChild.ref !== child?.ref) displaced.push(formerChild);
      }
    }
    return displaced;
  }

  #isHeld({ node, parent, position }: Slot): boolean {
    return node === this.#root || this.get(parent)?.children?.[position] === node;
  }
}

/** The two trees of a step. */
export interface StepTrees {
  before: TreeIndex;
  after: TreeIndex;
}

/** Indexes a step's trees, using up the indexes of the step before. */
export function followTrees(earlier: StepTrees | undefined, before: TreeNode, after: TreeNode): StepTrees {
  if (!earlier) return { before: new TreeIndex(before), after: new TreeIndex(after) };
  return { before: earlier.after.follow(before), after: earlier.before.follow(after) };
}
