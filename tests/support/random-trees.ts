// Seeded random pages, and random things that happen to them.
import fc from 'fast-check';
import { descendants, type TreeNode } from '../../model/tree.js';
import { edited } from './made-up-pages.js';

const CONTAINERS = ['group', 'group', 'group', 'list', 'listitem', 'form', 'main', 'table', 'row', 'dialog'];
const LEAVES = ['text', 'text', 'button', 'checkbox', 'textbox', 'heading'];

/** Makes every choice from one stream of numbers, so that fast-check can shrink it. */
class Author {
  #at = 0;
  #ids = 1;

  constructor(readonly numbers: number[]) {}

  below(bound: number): number {
    const turn = this.#at++;
    return ((this.numbers[turn % this.numbers.length] ?? 0) + Math.floor(turn / this.numbers.length) * 7) % bound;
  }

  pick<Item>(items: Item[]): Item {
    return items[this.below(items.length)]!;
  }

  /** Each word occurs once, so finding it in a text proves that its node was printed. */
  word(): string {
    return `w${++this.#ids}x`;
  }

  ref(role: string): string {
    return `${role === 'text' ? 't' : 'e'}${++this.#ids}`;
  }

  node(depth: number): TreeNode {
    if (depth > 0 && this.below(2) === 0) {
      const role = this.pick(CONTAINERS);
      return { ref: this.ref(role), role, children: this.nodes(depth - 1, this.pick([2, 2, 3, 4, 8])) };
    }
    const role = this.pick(LEAVES);
    const isControl = role !== 'text' && role !== 'heading';
    return { ref: this.ref(role), role, name: this.word(), ...(isControl && { control: true }) };
  }

  nodes(depth: number, count: number): TreeNode[] {
    return Array.from({ length: count }, () => this.node(depth));
  }

  /** One thing that pages do. */
  change(root: TreeNode): TreeNode {
    const all = [...descendants(root)];
    const parent = this.pick(all.filter((node) => node.children || node === root));
    const children = parent.children ?? [];
    const at = this.below(children.length + 1);
    const child = children[at];
    const withChildren = (next: TreeNode[], tree = root) =>
      edited(tree, { [parent.ref]: { children: next.length > 0 ? next : undefined } });
    const leaf = this.pick(all);
    const changes = [
      () => withChildren(children.toSpliced(at, 0, ...this.nodes(2, this.pick([1, 1, 2, 25])))),
      () => withChildren(children.toSpliced(at, this.pick([1, 1, 2, 20]))),
      () => withChildren(children.toReversed()),
      () => (leaf.name ? edited(root, { [leaf.ref]: { name: this.word() } }) : root),
      () => (leaf.role === 'textbox' ? edited(root, { [leaf.ref]: { value: this.word() } }) : root),
      () => (leaf.role === 'checkbox' ? edited(root, { [leaf.ref]: { checked: !leaf.checked } }) : root),
      () =>
        child
          ? withChildren(children.with(at, { ref: this.ref('group'), role: 'group', children: [child, this.node(0)] }))
          : root,
      () => (child?.role === 'group' ? withChildren(children.toSpliced(at, 1, ...(child.children ?? []))) : root),
      () => (child ? withChildren(children.with(at, this.rerendered(child))) : root),
      () => (child ? this.grafted(withChildren(children.toSpliced(at, 1)), child) : root),
    ];
    return this.pick(changes)();
  }

  rerendered(node: TreeNode): TreeNode {
    const children = node.children?.map((child) => this.rerendered(child));
    return { ...node, ref: this.ref(node.role), ...(children && { children }) };
  }

  grafted(root: TreeNode, node: TreeNode): TreeNode {
    const parent = this.pick([...descendants(root)].filter((it) => it.children || it === root));
    return edited(root, { [parent.ref]: { children: [...(parent.children ?? []), node] } });
  }
}

/** A page and the pages that it turns into, step by step, sharing their unchanged subtrees as live trees do. */
export const treeHistories = fc.array(fc.nat(9999), { minLength: 30, maxLength: 200 }).map((numbers) => {
  const author = new Author(numbers);
  const trees: TreeNode[] = [{ ref: 'e1', role: 'page', children: author.nodes(3, 6) }];
  for (let step = 0; step < 5; step++) {
    let tree = trees.at(-1)!;
    for (let count = author.pick([1, 1, 2, 6]); count > 0; count--) tree = author.change(tree);
    trees.push(tree);
  }
  return trees;
});
