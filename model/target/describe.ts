// From a node to a target that finds it again.
import { descendants, type TreeNode } from '../tree.js';
import { labelsOf } from './labels.js';
import type { Resolver } from './resolve.js';
import { surroundingOf } from './scope.js';
import { type Description, parseTarget, printTarget, roleWord } from './syntax.js';

const MAX_NAME_CHARS = 60;
const MAX_HIT_CHARS = 40;
const MAX_LISTED = 8;
/** Each try reads the whole page. */
const MAX_TRIES = 4;

/**
 * `e12 button "Edit" in "Ada"`. It is checked to find the node. Where the node has namesakes, the scope tells it from
 * them, if possible so well that the target works without its ref too. `alwaysScoped` asks for one even where it has none.
 */
export function targetFor(node: TreeNode, resolver: Resolver, alwaysScoped = false, limit = MAX_NAME_CHARS): string {
  // A field with no name is known by its label.
  const label = node.name ? undefined : labelsOf(node, resolver.tree, false)[0];
  const term = { role: roleWord(node), name: node.name ?? label };
  const finds = (description: Description): boolean => {
    const target = parseTarget(printTarget(description, limit));
    const found = target.kind === 'words' ? target.readings.map((it) => resolver.equalsFor(it).equals) : [];
    const [only, other] = found.find((nodes) => nodes.length > 0) ?? [];
    return only?.ref === node.ref && !other;
  };
  const { ref } = node;
  const within = (name: string): Description => ({ ...term, scopes: [{ name }] });
  const isNamesake = (it: TreeNode): boolean =>
    it.ref !== ref &&
    it.role === node.role &&
    it.name === node.name &&
    (!label || labelsOf(it, resolver.tree, false).includes(label));
  const namesakes = label && finds(term) ? [] : resolver.nodes.filter(isNamesake);
  const around = namesakes.length > 0 || alwaysScoped ? surroundingOf(node, resolver.tree) : undefined;
  const scoped = around ? distinctiveWords(node, namesakes, around, resolver).map(within) : [];
  const nearby = around && around !== resolver.tree.root ? wordsIn(around, node).slice(0, 1).map(within) : [];
  const chosen = scoped.slice(0, MAX_TRIES).find(finds);
  const choices = [...(chosen ? [chosen] : nearby), term].map((it) => ({ ...it, ref }));
  return printTarget(choices.find(finds) ?? { ref }, limit);
}

/** What inexact words were taken for, with the words that their scope was taken for. */
export function hitOf(node: TreeNode, reading: Description | undefined, resolver: Resolver): string {
  const [scope, outer] = reading?.scopes ?? [];
  if (!scope) return targetFor(node, resolver, false, MAX_HIT_CHARS);
  const names = new Set(resolver.anchorsOf(scope).map((it) => it.node.name));
  const [name] = names.size === 1 && !outer ? names : [];
  if (!name) return targetFor(node, resolver, true, MAX_HIT_CHARS);
  return printTarget({ ref: node.ref, role: roleWord(node), name: node.name, scopes: [{ name }] }, MAX_HIT_CHARS);
}

/** The first few, as targets. */
export function listed(nodes: readonly TreeNode[], resolver: Resolver, alwaysScoped = false): string {
  const targets = nodes.slice(0, MAX_LISTED).map((node) => targetFor(node, resolver, alwaysScoped));
  return targets.join(', ') + (nodes.length > MAX_LISTED ? ` and ${nodes.length - MAX_LISTED} more` : '');
}

/** The words of the largest container that holds no namesake, which occur nowhere else. */
function distinctiveWords(
  node: TreeNode,
  namesakes: TreeNode[],
  around: TreeNode,
  { tree, nodes }: Resolver,
): string[] {
  const shared = tree.withAncestors(namesakes.map(({ ref }) => ref));
  const record = shared.size > 0 ? ([...tree.lineage(node)].findLast(({ ref }) => !shared.has(ref)) ?? node) : around;
  const parent = tree.parentOf(node);
  // With no container of its own, it has the words on each side of it.
  const sides = [-1, 1].flatMap((step) => parent?.children?.[tree.positionOf(node) + step] ?? []);
  const words = (record === node ? sides : [record]).flatMap((it) => wordsIn(it, node));
  const counts = new Map<string | undefined, number>();
  for (const { name } of nodes) counts.set(name, (counts.get(name) ?? 0) + 1);
  return words.filter((it) => counts.get(it) === 1);
}

/** Those that a person would know a record by come first: a heading, then words that are no figures or initials. */
function wordsIn(root: TreeNode, except: TreeNode): string[] {
  const rank = ({ role, name = '' }: TreeNode): number =>
    role === 'heading' ? 0 : role === 'button' ? 3 : /\p{L}{2}/u.test(name) && !/\d|^\p{Lu}{2}$/u.test(name) ? 1 : 2;
  const named = [...descendants(root)].filter(({ name }) => name?.trim() && name !== except.name);
  return named.sort((a, b) => rank(a) - rank(b)).map(({ name = '' }) => name);
}
