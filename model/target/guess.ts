// What a person means by words that name nothing: a label and the headings above it, in any order and inflection.
// Only what does no lasting harm is guessed at: a field, a tab, or an entry of the navigation.
import { hasRecordRole } from '../record.js';
import { descendants, type TreeNode } from '../tree.js';
import { controlAfter, isField } from './labels.js';
import { lowest } from './names.js';
import type { PlacedTree } from './placed-tree.js';
import type { Description, Target } from './syntax.js';
import { folded } from './words.js';

const FILLERS = new Set('a an and the this of for my your'.split(' '));
/** Left unsaid, one of these makes a name another. */
export const CONTRARY = /^(?:no|not|non|never|without|except|off|only|all|new|old|dis\p{L}+|un\p{L}+)$|\d/u;
/** The second guard, after a control's kind. */
const COMMAND =
  /\b(?:delet|remov|eras|destroy|drop|empt|clear|purg|reset|discard|archiv|revok|cancel|deactivat|disabl|leav|send|sav|submit|pay|buy|publish|(?:log|sign) ?(?:out|off))/i;
const DESTROYS =
  /^[^\p{L}]*(?:delete|remove|erase|destroy|drop|empty|clear|purge|reset|discard|revoke|cancel|deactivate|disable|disconnect|uninstall|block|ban|leave)\b/iu;
export const SAVES = /^(?:save|apply|submit)(?: changes)?$/i;
const MIN_STEM_CHARS = 3;
const MAX_NAME_WORDS = 8;
/** A longer name is a record's, whatever word it begins with. */
const MAX_COMMAND_WORDS = 5;
/** More choices than this are a list of records. */
const MAX_TABS = 12;

export const wordsOf = (text: string): string[] =>
  (text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).filter((word) => !FILLERS.has(word.toLowerCase()));

/** English endings. In other languages, words must be the same. */
function stemOf(word: string, isVerbToo: boolean): string {
  if (!/^[a-z]+$/.test(word)) return word;
  const ending = isVerbToo ? /(?:ie[sd]|y|ing|e[sd]?|(?<!s)s)$/ : /(?:ies|y|es?|(?<!s)s)$/;
  const stem = word.replace(ending, '');
  return stem.length >= MIN_STEM_CHARS ? stem : word;
}

/** The target as a last try, once the page has had time to show the very words. */
export const loosely = (target: Target): Target => (target.kind === 'words' ? { ...target, mayGuess: true } : target);

export const isCommand = ({ name = '', label = '' }: TreeNode): boolean => COMMAND.test(`${name} ${label}`);

/** Whether a name begins with an order that takes something away. */
export const isDestructive = (name: string): boolean => DESTROYS.test(name);

/** Whether a part of this node's name is too little to act on it. `setsValue` is false for a click. */
export function needsMoreWords(
  node: TreeNode,
  { name: words = '', role }: Description,
  tree: PlacedTree,
  setsValue: boolean,
): boolean {
  const { name = '' } = node;
  // Typing at a text reaches the field in its line, for which a mention in a hint is not enough.
  if (node.role === 'text') return setsValue && tree.parentOf(node)?.children?.some(isField) === true;
  // A click on "Categories" looks for a menu, and must not switch off "Enable categories".
  if (!setsValue && !role && /^(?:checkbox|switch)$/.test(node.role) && !folded(name).startsWith(folded(words)))
    return true;
  // Nor is "Passport" enough to press "Disable Passport".
  return (
    node.control === true && isDestructive(name) && wordsOf(name).length <= MAX_COMMAND_WORDS && !isDestructive(words)
  );
}

/** A tab by its role, or one of a few controls of which one is chosen. */
export function isTab(node: TreeNode, tree: PlacedTree): boolean {
  if (node.role === 'tab') return true;
  const peers = tree.parentOf(node)?.children?.filter(({ role }) => role === node.role) ?? [];
  return (
    ['button', 'clickable', 'link'].includes(node.role) &&
    peers.length <= MAX_TABS &&
    peers.filter(({ selected, current }) => selected ?? current).length === 1
  );
}

function leadsOn(node: TreeNode, tree: PlacedTree): boolean {
  if (!node.control || isCommand(node)) return false;
  const isInNavigation = [...tree.lineage(node)].some(({ role }) => role === 'navigation');
  return isTab(node, tree) || node.expanded === false || (isInNavigation && node.role !== 'button');
}

/**
 * The nodes that the words may mean, of which only a lone one is to be acted on. With `suits`, they are fields or the
 * labels of such. Without, they are for a click.
 */
export function guessesFor(
  words: string,
  nodes: readonly TreeNode[],
  tree: PlacedTree,
  suits?: (node: TreeNode) => boolean,
): TreeNode[] {
  const wanted = wordsOf(folded(words));
  const mayBeMeant = (node: TreeNode): boolean => {
    // A row's words are a record's name, and "William" is not "Williams".
    if ([...tree.lineage(node)].some(({ role }) => role === 'row' || role === 'article')) return false;
    if (!suits) return leadsOn(node, tree);
    return node.control ? suits(node) && !isCommand(node) : controlAfter(node, tree) !== undefined;
  };
  const guesses = nodes.flatMap((node) => {
    const own = wordsOf(node.name ?? '');
    if (own.length === 0 || own.length > MAX_NAME_WORDS) return [];
    const says = (word: string, given: string): boolean =>
      folded(word) === given ||
      (stemOf(folded(word), !!suits) === stemOf(given, !!suits) && !isProperName(word, own, node, tree));
    const unsaid = own.filter((word) => !wanted.some((given) => says(word, given)));
    if (unsaid.length === own.length || unsaid.some((word) => CONTRARY.test(folded(word)))) return [];
    if (!mayBeMeant(node)) return [];
    const control = node.control ? node : (controlAfter(node, tree) as TreeNode);
    // A click or a tick has no value that would show it to be in the wrong place.
    if (unsaid.length > (suits && control.checked === undefined ? 1 : 0)) return [];
    const rest = wanted.filter((given) => !own.some((word) => says(word, given)));
    const above = rest.length > 0 ? wordsOf(folded(headingsOver(node, tree).join(' '))) : [];
    const isPlaced = rest.every((given) => above.some((word) => stemOf(word, false) === stemOf(given, false)));
    return isPlaced ? { node: suits?.(control) ? control : node, unsaid: unsaid.length } : [];
  });
  return [...new Set(lowest(guesses, ({ unsaid }) => unsaid).map(({ node }) => node))];
}

/** A capital may begin a name, where a letter more is somebody else. Fields, switches and tabs are not called so. */
function isProperName(word: string, own: string[], node: TreeNode, tree: PlacedTree): boolean {
  if (word === word.toLowerCase()) return false;
  const control = node.control ? node : controlAfter(node, tree);
  if (!control || [...tree.lineage(node)].some(hasRecordRole)) return node.role !== 'link' || own.length > 1;
  if (isField(control) || control.role === 'switch' || control.role === 'tab') return false;
  return control.checked !== undefined || own.length > 1;
}

/** The headings of the sections that a node is in, and the names of its containers. */
export function headingsOver(node: TreeNode, tree: PlacedTree): string[] {
  const names: string[] = [];
  let level = Number.POSITIVE_INFINITY;
  for (const at of tree.lineage(node)) {
    const parent = tree.parentOf(at);
    if (!parent) break;
    if (parent.name && parent.role !== 'page') names.push(parent.name);
    for (const sibling of parent.children?.slice(0, tree.positionOf(at)).reverse() ?? []) {
      // A heading that has controls in its box is for those.
      const parts = [...descendants(sibling)];
      const heading = parts.some(({ control }) => control) ? undefined : parts.find(({ role }) => role === 'heading');
      if (!heading || (heading.level ?? 2) >= level) continue;
      level = heading.level ?? 2;
      names.push(heading.name ?? '');
    }
  }
  return names;
}
