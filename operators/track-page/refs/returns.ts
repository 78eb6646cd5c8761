// Whether something that was hidden and has come back still stands for the same thing.
import { hasRecordRole } from '../../../model/record.js';
import { firstRule, type Rules } from '../../../model/rules.js';
import { maskDigits } from '../../../model/text.js';
import { descendants, type TreeNode } from '../../../model/tree.js';
import { isSameButForAge } from '../../wording/ages.js';
import { isDialog } from '../../wording/roles.js';
import { MAX_RECORD_WORDS, plainWordsOf, Siblings, wordsOf } from './records.js';

const LIST_ROLES = new Set(['list', 'table', 'grid', 'treegrid', 'tree', 'rowgroup', 'feed']);

/** A node in one version of the page, with the way up from it. */
export interface Place {
  node: TreeNode;
  parent: Place | undefined;
}

/** What was acted on when something appeared. */
export interface Opener {
  node: TreeNode;
  /** Its containers, the nearest first. */
  around: TreeNode[];
}

export interface Return {
  was: Place;
  now: Place;
  openers: [then: Opener | undefined, now: Opener | undefined];
  isOnPage(ref: string): boolean;
}

export function* containersOf({ parent }: Place): Generator<Place> {
  for (let at = parent; at; at = at.parent) yield at;
}

export const isPopup = (node: TreeNode): boolean => isDialog(node) || node.role === 'menu';

const ELSEWHERE_RULES: Rules<[Return]> = {
  'it came back in another place': isMoved,
  'it came back under another heading': ({ was, now }) => headingOver(was) !== headingOver(now),
  'it came back beside other words': isBesideOtherWords,
  'it was opened for another record': isOpenedForAnother,
};

/** Why a node may now stand for something else. Inside a container that is back, only its own words are in question. */
export function whyAnother(it: Return, isInReturned: boolean): string | undefined {
  if (!saysTheSame(it.was.node, it.now.node)) return 'it came back with other words';
  return isInReturned ? undefined : firstRule(ELSEWHERE_RULES, it);
}

/** A list, or a part of the page, holds many things, and each answers for itself. All else is one thing. */
function saysTheSame(old: TreeNode, now: TreeNode): boolean {
  if (old.role !== now.role || old.href !== now.href || old.control !== now.control) return false;
  if (LIST_ROLES.has(old.role)) return old.name === now.name;
  const isPart = old.role === 'tabpanel' || (wordsOf(old).length > MAX_RECORD_WORDS && !isPopup(old));
  if (!isPart) return readsTheSame(old, now);
  const ownText = ({ children = [] }: TreeNode): string =>
    children
      .flatMap(({ role, name = '' }) => (role === 'heading' ? name : role === 'text' ? maskDigits(name) : []))
      .join();
  const opening = (node: TreeNode): string =>
    wordsOf(node)
      .slice(0, node.name ? 2 : 1)
      .join();
  const values = new Set(old.children?.map(({ value }) => value));
  const hasOtherValue = now.children?.some(({ value }) => value && !values.has(value));
  const words = new Set(plainWordsOf(now));
  const earlier = plainWordsOf(old);
  const isMostlyKept = earlier.filter((word) => words.has(word)).length * 2 >= earlier.length;
  return opening(old) === opening(now) && ownText(old) === ownText(now) && isMostlyKept && !hasOtherValue;
}

/** A form may have been emptied, but other values in it are another record's. */
export function readsTheSame(old: TreeNode, now: TreeNode): boolean {
  const worded = (root: TreeNode) => [...descendants(root)].filter(({ name, control }) => name || control);
  const [before, after] = [worded(old), worded(now)];
  return (
    before.length === after.length &&
    before.every((was, at) => {
      const node = after[at] as TreeNode;
      const isSameValue = !node.value || node.value === was.value;
      return (was.name === node.name || isSameButForAge(was, node)) && was.href === node.href && isSameValue;
    })
  );
}

/** Plain wrappers come and go with the number of things in them. Any other container must be the very same. */
function isMoved({ was, now, isOnPage }: Return): boolean {
  const [before, after] = [[...containersOf(was)], [...containersOf(now)]];
  const refs = new Set(after.map(({ node }) => node.ref));
  const home = before.findIndex(({ node }) => refs.has(node.ref));
  if (home < 0) return true;
  const left = before.slice(0, home);
  const entered = after.slice(
    0,
    after.findIndex(({ node }) => node.ref === before[home]?.node.ref),
  );
  const isWrapper = ({ node }: Place): boolean => node.role === 'group' && !node.name;
  return ![...left, ...entered].every(isWrapper) || left.some(({ node }) => isOnPage(node.ref));
}

const headingsCache = new WeakMap<TreeNode, Map<TreeNode, TreeNode>>();

/** For each child, the last heading before it. */
function headingsIn(container: TreeNode): Map<TreeNode, TreeNode> {
  let headings = headingsCache.get(container);
  if (!headings) {
    headings = new Map();
    let last: TreeNode | undefined;
    for (const child of container.children ?? []) {
      if (child.role === 'heading') last = child;
      else if (last) headings.set(child, last);
    }
    headingsCache.set(container, headings);
  }
  return headings;
}

function headingOver(place: Place): string | undefined {
  for (let at = place; at.parent; at = at.parent) {
    const heading = headingsIn(at.parent.node).get(at.node);
    if (heading) return wordsOf(heading).join(' ');
  }
  return undefined;
}

/** Buttons that show on hover mean what their row or card says. */
function isBesideOtherWords({ was, now }: Return): boolean {
  if (hasRecordRole(was.node)) return false;
  const own = new Set(plainWordsOf(was.node));
  const later = [...containersOf(now)];
  for (const { node: old, parent } of containersOf(was)) {
    if (!parent || wordsOf(old).length > MAX_RECORD_WORDS) break;
    const beside = plainWordsOf(old).filter((word) => !own.has(word));
    const container = later.find(({ node }) => node.ref === old.ref)?.node;
    if (beside.length === 0 || !container) continue;
    const words = plainWordsOf(container);
    const siblings = new Siblings(parent.node.children ?? []);
    if (siblings.isRecord(old)) return !siblings.isSameRecord(old, container);
    return beside.filter((word) => words.includes(word)).length * 2 < beside.length;
  }
  return false;
}

/** One "Are you sure?" serves every row, and only the button that opened it says which. */
function isOpenedForAnother({ now: { node }, openers: [then, now], isOnPage }: Return): boolean {
  if (then?.node.ref === now?.node.ref) return false;
  if (isPopup(node) || node.children?.some(isPopup)) return true;
  if (!then || !now) return false;
  const isInRecord = (opener: Opener): boolean =>
    [opener.node, ...opener.around].some((it) => hasRecordRole(it) && wordsOf(it).length > 1);
  if (isInRecord(then) && isInRecord(now)) return true;
  const pathOf = (opener: Opener): string => [opener.node, ...opener.around].map(({ role }) => role).join();
  const isBesideIt = isOnPage(then.node.ref) && then.around[0]?.ref !== now.around[0]?.ref;
  return pathOf(then) === pathOf(now) && (then.node.name === now.node.name || isBesideIt);
}
