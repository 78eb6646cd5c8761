import { isTextRef } from '../../../model/ref.js';
import { firstRule, type Rules } from '../../../model/rules.js';
import { maskDigits } from '../../../model/text.js';
import type { TreeNode } from '../../../model/tree.js';
import { countBy, FIELD_ROLES, type Siblings } from './records.js';
import { type Survivor, shuffledAmong } from './shuffles.js';

const GENERIC_ROLES = new Set(['group', 'clickable']);
const MIN_SERIES_CONTROLS = 3;

/** When an element that has changed now stands for something else, or may do. */
export const RETIRE_RULES: Rules<[Survivor, before: Siblings]> = {
  'its role changed': ({ old, now }) =>
    old.role !== now.role && !(GENERIC_ROLES.has(old.role) && GENERIC_ROLES.has(now.role)),
  'text became a control': ({ old, now }) => now.control === true && isTextRef(old.ref),
  'its row or card shows another record': ({ old, now }, before) =>
    before.isRecord(old) && !before.isSameRecord(old, now),
};

interface Renaming extends Survivor {
  /** The names of its siblings of the same role. */
  peers: string[];
  /** More than its digits changed. */
  isReworded: boolean;
  peersRenamed: boolean;
  wasActedOn: boolean;
}

/** "Play" that becomes "Pause" is the same control. "Ticket 2" that becomes "Ticket 302" among other tickets is not. */
export const RENAME_RULES: Rules<[Renaming]> = {
  'its name and its address changed': ({ old, now }) => old.href !== now.href,
  "it took a neighbour's name": ({ now, peers }) => peers.includes(now.name as string),
  'it is one of a numbered series, and was renamed': ({ old: { name = '' }, peers }) =>
    maskDigits(name) !== name && peers.some((peer) => maskDigits(peer) === maskDigits(name)),
  'it was renamed along with others like it': ({ old, now, isReworded, peersRenamed }) =>
    isReworded && peersRenamed && !(FIELD_ROLES.has(old.role) && extendsName(old, now)),
  'it is one of several, and was renamed without being acted on': ({ old, peers, isReworded, wasActedOn }) =>
    isReworded && peers.length + 1 >= MIN_SERIES_CONTROLS && !wasActedOn && !FIELD_ROLES.has(old.role),
};

/** Of the changed elements under one parent, those whose refs must be retired, each with its rule. */
export function recycledAmong(
  survivors: Survivor[],
  before: Siblings,
  after: readonly TreeNode[],
  actedOn: string | undefined,
): Map<TreeNode, string> {
  const renamed = new Set(survivors.filter(({ old, now }) => old.control && old.name !== now.name));
  const renamedRoles = countBy(Array.from(renamed, ({ old }) => old.role));
  const renameRule = ({ old, now }: Survivor): string | undefined =>
    firstRule(RENAME_RULES, {
      old,
      now,
      peers: before.nodes.flatMap((node) => (node !== old && node.role === old.role ? (node.name ?? '') : [])),
      isReworded: maskDigits(old.name ?? '') !== maskDigits(now.name ?? ''),
      peersRenamed: (renamedRoles.get(old.role) ?? 0) > 1,
      wasActedOn: old.ref === actedOn,
    });
  const recycled = new Map(shuffledAmong(survivors, before, after).map((now) => [now, 'records traded their words']));
  for (const survivor of survivors) {
    const isRenamed = renamed.has(survivor) && !before.isRecord(survivor.old);
    const rule = firstRule(RETIRE_RULES, survivor, before) ?? (isRenamed ? renameRule(survivor) : undefined);
    if (rule) recycled.set(survivor.now, rule);
  }
  return recycled;
}

/** A label often gains or loses an error message. */
function extendsName({ name: a = '' }: TreeNode, { name: b = '' }: TreeNode): boolean {
  return a.startsWith(b) || b.startsWith(a);
}

/** In a list with no element for each record, equal controls are told apart only by the text before them. */
export function relabelledControls(children: readonly TreeNode[], rewritten: ReadonlySet<TreeNode>): TreeNode[] {
  if (rewritten.size === 0) return [];
  const keyOf = ({ role, name }: TreeNode): string => `${role} ${name}`;
  const counts = countBy(children.filter(({ control }) => control).map(keyOf));
  let afterRewritten = false;
  return children.filter((node) => {
    if (!node.control) afterRewritten = rewritten.has(node);
    return afterRewritten && node.control && (counts.get(keyOf(node)) ?? 0) > 1;
  });
}
