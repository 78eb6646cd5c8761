// What tells a node from all the others on a page, wherever it stands in the tree.
import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { MAX_RECORD_WORDS, Siblings, wordsOf } from './records.js';

/** What is in these belongs to the site, and not to the page's subject. */
const SITE_PARTS = new Set(['banner', 'navigation', 'contentinfo', 'search']);
/** A control is known by this many nodes before it, and one that has twins by this many on either side. */
const CONTEXT_NODES = { single: 3, twin: 12 };

/** A link to an address does the same on every page, whatever stands around it. */
export function isPlainLink({ role, href }: TreeNode): boolean {
  return role === 'link' && href !== undefined && /^(\/|https?:|file:|mailto:)/.test(href);
}

/** Each node of a page by the keys that no other has, from the most telling kind of key to the least. */
export function keysOf(page: TreeNode): Map<string, TreeNode>[] {
  const flat: { node: TreeNode; own: string; scope: string }[] = [];
  const visit = (parent: TreeNode, outer: string): void => {
    const siblings = new Siblings(parent.children ?? []);
    const scope = SITE_PARTS.has(parent.role) ? '' : outer + subjectOf(parent);
    for (const node of siblings.nodes) {
      flat.push({ node, own: ownKey(node), scope });
      if (node.children) visit(node, siblings.isRecord(node) ? scope + wordsOf(node) : scope);
    }
  };
  visit(page, '');
  const named = flat.filter(({ node }) => node.name ?? node.control);
  const between = (start: number, end: number): string =>
    String(named.slice(Math.max(0, start), end).map(({ own }) => own));
  const keyed: [string, TreeNode][][] = [[], [], [], []];
  const acts = ({ node }: (typeof flat)[number]): boolean => node.control === true && !isPlainLink(node);
  const twins = groupBy(named.entries(), ([, it]) => (acts(it) ? it.scope + it.own : ''));
  for (const [key, group] of twins) {
    for (const [index, [at, { node, own }]] of group.entries()) {
      if (key) {
        const { single, twin } = CONTEXT_NODES;
        const [previous = 0, next = named.length] = [group[index - 1]?.[0], group[index + 1]?.[0]];
        const context =
          group.length > 1
            ? between(Math.max(previous, at - twin), Math.min(next, at + twin))
            : between(at - single, at);
        keyed[0]?.push([`${key} ${context}`, node]);
        continue;
      }
      const keys = [between(at - 2, at + 3), between(at - 1, at + 1), between(at, at + 2), own];
      for (const [kind, it] of keys.entries()) keyed[kind]?.push([`${own} ${it}`, node]);
    }
  }
  for (const { node, own } of flat) if (!(node.name ?? node.control)) keyed[3]?.push([own, node]);
  return keyed.map((entries) => {
    const groups = [...groupBy(entries, ([key]) => key).values()];
    return new Map(groups.flatMap((group) => (group.length === 1 ? group : [])));
  });
}

/** A link keeps its key when a count in its name moves on. */
function ownKey(node: TreeNode): string {
  const name = node.name ?? (node.children ? String(wordsOf(node).slice(0, 2)) : '');
  return `${node.role} ${node.href ?? ''} ${isPlainLink(node) ? maskDigits(name) : name}`;
}

/** The controls of a small part of a page mean what its text says, outside the site's own parts. */
function subjectOf(container: TreeNode): string {
  if (wordsOf(container).length > MAX_RECORD_WORDS) return '';
  const texts = (container.children ?? []).flatMap((child) =>
    child.role === 'text' || child.role === 'heading' || child.inline ? [...descendants(child)] : [],
  );
  return String(texts.map(({ name, control }) => (control ? '' : name)));
}
