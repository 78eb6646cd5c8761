// What would work in place of a target that matches nothing.
import { distance } from 'fastest-levenshtein';
import { quoted } from '../text.js';
import type { TreeNode } from '../tree.js';
import type { TreeIndex } from '../tree-index.js';
import { listed } from './describe.js';
import { labelsOf } from './labels.js';
import { isSearchBox } from './preferences.js';
import type { Resolver, Suits } from './resolve.js';
import { nearestTo } from './scope.js';
import { type Description, parseTarget, type Target, type Term } from './syntax.js';
import { folded } from './words.js';

const MAX_NEAREST = 4;
/** Out of 1. One word of two, or a slip of one letter in four, is near enough. */
const MIN_LIKENESS = 0.4;
const MIN_WORD_LIKENESS = 0.6;
const MIN_STEM_CHARS = 3;
const MAX_COMPARED_CHARS = 200;
/** With no name that is near, the controls that could be meant are listed only if they are this few. */
const MAX_UNRELATED = 8;
const TURNS_PAGE =
  /^(?:[›»→>] ?)?(?:next(?: page)?|older|(?:load|show) more|weiter|suivante?|siguiente|далее|下一页|次へ)(?: ?[›»→>])?$|^[›»]$/i;

/** The last control that reads as the way to a next page. A bare arrow in a row, or one of many, opens a record. */
export function pagerAmong(nodes: readonly TreeNode[], tree: TreeIndex): TreeNode | undefined {
  const all = nodes.filter(
    ({ control, name, label }) => control && [name, label].some((it) => it && TURNS_PAGE.test(it)),
  );
  const opensRecord = (node: TreeNode): boolean =>
    !/\p{L}/u.test(`${node.name ?? ''}${node.label ?? ''}`) &&
    (all.filter(({ name }) => name === node.name).length > 2 ||
      [...tree.lineage(node)].some(({ role }) => role === 'row'));
  return all.findLast((node) => !node.disabled && !opensRecord(node));
}

/** Clauses for a failure's message. Whatever they list is a target. */
export function alternativesTo(target: Target, resolver: Resolver, suits?: Suits): string[] {
  if (target.kind === 'selector' && target.engine === 'text')
    return alternativesTo(parseTarget(target.body), resolver, suits);
  if (target.kind !== 'words') return [];
  const { readings } = target;
  // Without quotes, "in" may be a word of the name.
  const isOnPage = (scope: Term): boolean => resolver.anchorsOf(scope).length > 0;
  const reading =
    readings.find(({ ref, scopes = [], isWhole }) => ref ?? (isWhole ? scopes.some(isOnPage) : scopes.length)) ??
    readings[0];
  const clause = (lead: string, nodes: TreeNode[], alwaysScoped = false): string[] =>
    nodes.length > 0 ? [`${lead} ${listed(nodes, resolver, alwaysScoped)}`] : [];
  if (reading.ref) return clause('that ref is', resolver.tree.all([reading.ref]), true);

  const { scopes = [], name = '' } = reading;
  const unknown = scopes.find((scope) => resolver.anchorsOf(scope).length === 0);
  const outside = scopes.length > 0 ? resolver.equalsFor({ ...reading, scopes: [] }, suits).equals : [];
  if (unknown?.name) {
    const names = nearest(unknown.name, resolver.nodes, resolver).map((it) => quoted(it.name ?? '', 60));
    if (names.length > 0) return [`nothing says ${quoted(unknown.name, 60)}, but there is ${names.join(', ')}`];
  }
  const controls = resolver.reachable.filter((it) => it.control && (!suits || suits(it)));
  const inside = scopes.length > 0 && !unknown ? controlsIn(reading, controls, resolver) : [];
  if (inside.length + outside.length > 0)
    return [...clause('that scope has', inside), ...clause('outside that scope:', outside, true)];
  const near = [controls, resolver.reachable].map((it) => nearest(name, it, resolver)).find(({ length }) => length > 0);
  if (near) return clause('nearest:', near);
  const few = [controls, controls.filter(({ role }) => role === 'button')].find(
    ({ length }) => length <= MAX_UNRELATED,
  );
  return clause('there is', few ?? []);
}

/** A clause for a record that the page may have, and not be showing: the search box and the way to the next page. */
export function waysToMore(target: Target, resolver: Resolver, suits?: Suits): string[] {
  if (target.kind !== 'words' || target.readings.some(({ ref }) => ref)) return [];
  const scopes = target.readings.flatMap((it) => it.scopes ?? []);
  // A search finds no field, and nothing more in a record that is there.
  if (scopes.length > 0 ? scopes.every((it) => resolver.anchorsOf(it).length > 0) : suits) return [];
  const controls = resolver.reachable.filter(({ control, disabled }) => control && !disabled);
  // The one of the list comes after that of the site.
  const box = controls.findLast(isSearchBox);
  const pager = pagerAmong(controls, resolver.tree);
  const ways = [box && `search in ${listed([box], resolver)}`, pager && `go on with ${listed([pager], resolver)}`];
  return box || pager ? [`if it is not shown yet, ${ways.filter(Boolean).join(' or ')}`] : [];
}

function controlsIn({ scopes = [] }: Description, controls: TreeNode[], resolver: Resolver): TreeNode[] {
  const [scope = {}] = scopes;
  const anchors = resolver.anchorsOf(scope);
  const others = controls.filter((node) => !anchors.some((it) => it.node === node));
  const matches = others.map((node) => ({ node, fit: 'exact' as const }));
  const found = nearestTo(anchors, matches, resolver.tree, Boolean(scope.ref ?? scope.role));
  return [...new Set(found.map(({ node }) => node))];
}

/** One node for each of the names that are most like `words`. */
function nearest(words: string, nodes: readonly TreeNode[], { tree }: Resolver): TreeNode[] {
  const wanted = wordsIn(words);
  const best = new Map<string, { node: TreeNode; score: number }>();
  for (const node of wanted.length > 0 ? nodes : []) {
    const name = node.name ?? labelsOf(node, tree, false)[0];
    if (!name || best.has(name)) continue;
    const scores = [name, node.label, node.placeholder].map((it) => (it ? likeness(wanted, wordsIn(it)) : 0));
    best.set(name, { node, score: Math.max(...scores) });
  }
  const ranked = [...best.values()].filter(({ score }) => score >= MIN_LIKENESS).sort((a, b) => b.score - a.score);
  return ranked.slice(0, MAX_NEAREST).map(({ node }) => node);
}

const wordsIn = (text: string): string[] =>
  folded(text.slice(0, MAX_COMPARED_CHARS)).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** The share of the wanted words that a name has, or nearly has, less a little for each word that it adds. */
function likeness(wanted: string[], words: string[]): number {
  const shared = wanted.reduce((sum, one) => sum + Math.max(0, ...words.map((it) => wordLikeness(one, it))), 0);
  return (0.8 * shared) / wanted.length + (0.2 * shared) / Math.max(words.length, wanted.length);
}

function wordLikeness(a: string, b: string): number {
  const [short = '', long = ''] = a.length < b.length ? [a, b] : [b, a];
  const byEdits = 1 - distance(a, b) / long.length;
  const isStem = short.length >= MIN_STEM_CHARS && long.startsWith(short);
  return Math.max(byEdits >= MIN_WORD_LIKENESS ? byEdits : 0, isStem ? 0.8 : 0);
}
