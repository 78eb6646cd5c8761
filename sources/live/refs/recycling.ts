import type { TreeNode } from '../../../model/tree.js';
import { countBy, FIELD_ROLES, maskDigits, type Siblings } from './records.js';
import { type Survivor, shuffledAmong } from './shuffles.js';

const GENERIC_ROLES = new Set(['group', 'clickable']);
const SHORTEST_SERIES = 3;

/** Of the changed elements under one parent, those that now stand for something else, or may do. */
export function recycledAmong(
  survivors: Survivor[],
  before: Siblings,
  after: readonly TreeNode[],
  actedOn: string | undefined,
): Set<TreeNode> {
  const renamed = survivors.filter(({ old, now }) => old.control && old.name !== now.name);
  const isRecycled = ({ old, now }: Survivor): boolean => {
    if (old.role !== now.role && !(GENERIC_ROLES.has(old.role) && GENERIC_ROLES.has(now.role))) return true;
    if (now.control && old.ref.startsWith('t')) return true;
    if (before.isRecord(old)) return !before.isSameRecord(old, now);
    return old.control === true && old.name !== now.name && isAnotherControl({ old, now }, before, renamed, actedOn);
  };
  return new Set([...survivors.filter(isRecycled).map(({ now }) => now), ...shuffledAmong(survivors, before, after)]);
}

/** "Play" that becomes "Pause" is the same control. "Ticket 2" that becomes "Ticket 302" among other tickets is not. */
function isAnotherControl(
  { old, now }: Survivor,
  before: Siblings,
  renamed: Survivor[],
  actedOn: string | undefined,
): boolean {
  if (old.href !== now.href) return true;
  const alike = before.nodes.filter((node) => node !== old && node.role === old.role);
  const shape = maskDigits(old.name ?? '');
  if (alike.some(({ name = '' }) => name === now.name || (maskDigits(name) === shape && shape !== old.name)))
    return true;
  if (shape === maskDigits(now.name ?? '')) return false;
  if (renamed.some((other) => other.old !== old && other.old.role === old.role))
    return !FIELD_ROLES.has(old.role) || !extendsName(old, now);
  return alike.length + 1 >= SHORTEST_SERIES && old.ref !== actedOn && !FIELD_ROLES.has(old.role);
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
