// A batch that fills in a view and then leaves it has a net change in which none of that shows.
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { flagWord } from '../wording/node.js';
import { type Line, status } from './document.js';
import type { Evidence } from './transcript.js';

const SETTERS = new Set(['type', 'select', 'check', 'uncheck']);
const MAX_VALUES = 20;
const MAX_VALUE_CHARS = 30;

/** The control that an action has set, as it was when the action ended. */
export function controlSetBy({ action, result, after }: Evidence): TreeNode | undefined {
  if (!SETTERS.has(action.type) || !result.ok) return undefined;
  const controls = [...descendants(after.state.tree)].filter(({ control }) => control);
  // A sign-in is confirmed by the page that follows.
  if (controls.some(({ input_type }) => input_type === 'password')) return undefined;
  return controls.find(({ ref }) => ref === result.target?.ref);
}

/** `entered, now out of view: action 2 "12", 3 unchecked`, for the values that the last page does not show. */
export function valuesSetLines(steps: readonly { position: number; set?: TreeNode }[], tree: TreeNode): Line[] {
  if (!steps.some(({ set }) => set)) return [];
  const nodes = [...descendants(tree)];
  const words = steps.flatMap(({ position, set }) => {
    if (!set || nodes.some(({ ref }) => ref === set.ref)) return [];
    if (set.checked !== undefined) return `${position} ${flagWord('checked', set.checked)}`;
    const text = set.value ?? (set.role === 'clickable' || set.role === 'button' ? set.name : undefined);
    // A short value may stand on the page by chance.
    const isShown = text && text.length > 3 && nodes.some((it) => (it.value ?? it.name)?.includes(text));
    return text && !isShown ? `${position} ${quoted(text, MAX_VALUE_CHARS)}` : [];
  });
  const rest = words.length > MAX_VALUES ? ` … ${words.length - MAX_VALUES} more` : '';
  return status(words.length > 0 && `entered, now out of view: action ${words.slice(0, MAX_VALUES).join(', ')}${rest}`);
}
