// A control that the page calls by a few words more, or a few less: "Add a new user" and "Add" for "Add user".
import { hasRecordRole, recordOf } from '../record.js';
import type { TreeNode } from '../tree.js';
import { CONTRARY, headingsOver, isCommand, isDestructive, wordsOf } from './guess.js';
import { isField, labelsOf } from './labels.js';
import { contentOf, lowest } from './names.js';
import type { PlacedTree } from './placed-tree.js';
import { folded } from './words.js';

const MAX_ADDED_WORDS = 4;
const IDLE = /^(?:changes?|settings|preferences|form|new|now)$/;
const COMMITS = /^(?:save|apply|submit|update)$/;
const CREATES = /^(?:add|create)$/;

const isCommon = (word: string): boolean => word === word.toLowerCase() && !CONTRARY.test(word);

/** Those that the words may mean, of which only a lone one is to be acted on. Nothing that destroys is among them. */
export function rewordingsOf(
  words: string,
  nodes: readonly TreeNode[],
  tree: PlacedTree,
  suits?: (node: TreeNode) => boolean,
): TreeNode[] {
  const given = wordsOf(words);
  const wanted = given.map(folded);
  const controls = nodes
    .filter((node) => node.control && (!suits || suits(node)) && wanted.length > 1)
    .map((node) => ({ node, own: wordsOf(node.name ?? labelsOf(node, tree, false)[0] ?? '') }));

  const longer = controls.filter(({ node, own }) => {
    const added = wordsBeside(wanted, own);
    if (!added || added.length > MAX_ADDED_WORDS) return false;
    if (added.length === 0) return true;
    // A link or a row is called after its record, and "John Paul Smith" is not "John Smith".
    const isRecord = node.role !== 'button' && node.role !== 'menuitem' && (!suits || node.checked !== undefined);
    const isIdle = (word: string): boolean => {
      if (folded(word) === 'new') return CREATES.test(wanted[0] ?? '');
      if (isRecord) return isCommon(word);
      // "Add admin user" does more than "Add user", except in a section that is about admins.
      return !CONTRARY.test(folded(word)) && (isField(node) || addsNothing(word, headingsOver(node, tree).join(' ')));
    };
    return (
      !isDestructive(node.name ?? '') &&
      !isCommand({ ...node, name: added.join(' '), label: '' }) &&
      added.every(isIdle)
    );
  });
  if (longer.length > 0 || suits) return lowest(longer, ({ own }) => own.length).map(({ node }) => node);

  const shorter = controls.filter(({ node, own }) => {
    const rest = given.slice(own.length);
    if (own.length === 0 || rest.length === 0 || !own.every((word, at) => folded(word) === wanted[at])) return false;
    if (!COMMITS.test(wanted[0] ?? '') && (isCommand(node) || isDestructive(node.name ?? ''))) return false;
    if (/ this \p{Ll}+$/u.test(words) && rest.length === 1) return true;
    // The other words may say which record is meant, so its record or its headings must have them.
    const record = [...tree.lineage(node)].find(hasRecordRole) ?? recordOf(node, tree);
    const around = record ? contentOf(record) : headingsOver(node, tree).join(' ');
    return rest.every((word) => addsNothing(word, around));
  });
  return lowest(shorter, ({ own }) => -own.length).map(({ node }) => node);
}

/** Whether a word means little, or goes without saying among these. */
function addsNothing(given: string, around: string): boolean {
  const word = folded(given);
  return IDLE.test(word) || wordsOf(folded(around)).some((it) => it === word || it === `${word}s`);
}

/** The other words of a name that has all the wanted ones in their order. */
function wordsBeside(wanted: readonly string[], own: readonly string[]): string[] | undefined {
  let next = 0;
  const others = own.filter((word) => folded(word) !== wanted[next] || !++next);
  return next === wanted.length ? others : undefined;
}
