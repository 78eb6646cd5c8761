// Which words name a node, and how well.
import { descendants, type TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import { isField, labelsOf } from './labels.js';
import type { PlacedTree } from './placed-tree.js';
import { termMatcher } from './strict.js';
import { type Description, ROLE_KIN, roleWord } from './syntax.js';
import { hasAside, type WordFit } from './words.js';

/**
 * From best to worst. `label` is the name that only a screen reader is told, and `beside` is a label, row or column that
 * the page has not tied to the control. `aside` leaves out words in brackets, as in "Password (again)".
 */
export const FITS = [
  ...(['exact', 'folded', 'decorated', 'label', 'beside', 'aside'] as const),
  ...(['part', 'part of label', 'part beside', 'value', 'role'] as const),
];
export type Fit = (typeof FITS)[number];

export interface Match {
  node: TreeNode;
  fit: Fit;
}

/** More than this is a part of the page, which nobody names by its words. */
const MAX_CONTENT_CHARS = 2000;
/** Bare, these are far more often a page's words than the part of it that has the role. */
const WORDLIKE_ROLES = new Set(['text', 'group', 'page', 'search', 'log', 'status']);

export function hasRole(node: TreeNode, word: string, isLoose = false): boolean {
  return node.role === word || roleWord(node) === word || (isLoose && ROLE_KIN.get(word)?.includes(node.role) === true);
}

/** Makes the test of a node against a description, apart from its scopes. `isLoose` lets a role stand for its kin. */
export function nameMatcher(
  { ref, role, name, isBare, isWhole, needs, by, scopes = [] }: Description,
  tree: PlacedTree,
  isLoose = false,
): (node: TreeNode) => Fit | undefined {
  const matches = termMatcher({ name, needs });
  const bestOf = (texts: (string | undefined)[]): WordFit | undefined => {
    const fits = texts.map((text) => (text ? matches(text) : undefined));
    return FITS.find((fit): fit is WordFit => fits.includes(fit as WordFit));
  };
  const isWholly = (fit: WordFit | undefined): boolean => fit === 'exact' || fit === 'folded';
  return (node) => {
    if ((ref && node.ref !== ref) || (role && !hasRole(node, role, isLoose))) return undefined;
    if (name === undefined) return 'exact';
    if (by && (!node.control || node.role === 'link' || node.role === 'clickable')) return undefined;
    // A container with no name is printed with the start of its content.
    const own = bestOf([...namesOf(node, by), (ref || role) && !node.name ? contentOf(node) : undefined]);
    if (own === 'part' && !isWhole && isWholly(bestOf([afterIcon(node)]))) return 'decorated';
    const label = by === 'placeholder' || !node.label ? undefined : bestOf([node.label]);
    const omitsAside = (text = ''): boolean => isField(node) && hasAside(text) && matches(text) === 'decorated';
    if (own && own !== 'part' && (!isWhole || isWholly(own)))
      return own === 'decorated' && omitsAside(node.name) ? 'aside' : own;
    if (isWhole ? isWholly(label) : label && label !== 'part') return 'label';
    const isRole = isBare && !WORDLIKE_ROLES.has(name) && hasRole(node, name, isLoose);
    if (isWhole) return isRole ? 'role' : undefined;
    const labels = by === 'placeholder' ? [] : labelsOf(node, tree, scopes.length > 0);
    const beside = labels.length > 0 ? bestOf(labels) : undefined;
    if (beside && beside !== 'part') return beside === 'decorated' && labels.some(omitsAside) ? 'aside' : 'beside';
    if (own || label) return own ?? 'part of label';
    if (beside && !node.name) return 'part beside';
    if (by) return undefined;
    if (node.control && isWholly(bestOf([node.value]))) return 'value';
    return isRole ? 'role' : undefined;
  };
}

/** An icon font draws a word as a picture, which leaves a name such as "rss_feed Feeds". */
function afterIcon(node: TreeNode): string | undefined {
  // On a button, the first word may be what it does.
  return /^(?:tab|treeitem)$/.test(node.role) ? /^[a-z][a-z\d_]+ (\p{Lu}.*)/u.exec(node.name ?? '')?.[1] : undefined;
}

/** The words that are a node's own. Each names it as well as any other. */
function namesOf(node: TreeNode, by: Description['by']): (string | undefined)[] {
  const { name, placeholder, value, control, children } = node;
  if (by) return [by === 'label' ? name : (placeholder ?? name)];
  // A control keeps the text in it when its name says something else.
  const [only, other] = control && name ? (children ?? []) : [];
  return [name ?? (control ? value : undefined), placeholder, only?.role === 'text' && !other ? only.name : undefined];
}

/** All the words in a node, in reading order, or their start if they are many. */
export function contentOf(root: TreeNode): string {
  let content = '';
  for (const { name, value } of descendants(root)) {
    for (const text of [name, value]) if (text) content += ` ${text}`;
    if (content.length > MAX_CONTENT_CHARS) break;
  }
  return content.trim();
}

/** A wrapper that has the name of a thing in it is no second candidate. */
export function innermost(matches: readonly Match[], tree: TreeIndex): Match[] {
  const wrappers = tree.withAncestors(matches.flatMap(({ node }) => tree.parentOf(node)?.ref ?? []));
  return matches.filter(({ node }) => !wrappers.has(node.ref));
}

/** Those with the lowest score. */
export function lowest<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const least = scores.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return items.filter((_, index) => scores[index] === least);
}
