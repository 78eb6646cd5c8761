// A batch that fills in a view and then leaves it has a net change in which none of that shows.
import { listed, quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { counted } from '../wording/node.js';
import { type Line, status, toldIn } from './document.js';
import type { Evidence } from './transcript.js';

const SETTERS = new Set(['type', 'select', 'check', 'uncheck']);
const MAX_VALUES = 20;
const MAX_VALUE_CHARS = 30;

export interface ValueSet {
  ref: string;
  /** A toggle has none. */
  text: string | undefined;
}

/** What the control that an action has set held when the action ended. */
export function valueSetBy({ action, result, after }: Evidence): ValueSet | undefined {
  if (!SETTERS.has(action.type) || !result.ok) return undefined;
  const controls = [...descendants(after.state.tree)].filter(({ control }) => control);
  // A sign-in is confirmed by the page that follows.
  if (controls.some(({ input_type }) => input_type === 'password')) return undefined;
  const set = controls.find(({ ref }) => ref === result.target?.ref);
  if (!set) return undefined;
  const { ref, checked, role, name, value } = set;
  if (checked !== undefined) return checked === (action.type !== 'uncheck') ? { ref, text: undefined } : undefined;
  const text = value ?? (role === 'clickable' || role === 'button' ? name : undefined);
  return text ? { ref, text } : undefined;
}

/** `out of view: action 2 set "12.00", 3 toggles set`, for the values that the last page does not show. */
export function valuesSetLines(
  steps: readonly { position: number; set?: ValueSet }[],
  tree: TreeNode,
  net: readonly Line[],
): Line[] {
  if (!steps.some(({ set }) => set)) return [];
  const nodes = [...descendants(tree)];
  const edited = toldIn(net.filter(({ mark }) => mark === '~'));
  const isShown = ({ ref, text = '' }: ValueSet): boolean => {
    // A short value may stand on the page by chance, and any as a part of another that was set.
    const longer = steps.flatMap(({ set }) =>
      set?.text && set.text !== text && set.text.includes(text) ? set.text : [],
    );
    const holds = (words = ''): boolean => longer.reduce((rest, it) => rest.replaceAll(it, ' '), words).includes(text);
    return (
      edited.some(({ name }) => name === text) ||
      nodes.some((it) => it.ref === ref || (text.length > 3 && holds(it.value ?? it.name)))
    );
  };
  const unseen = steps.flatMap(({ position, set }) => (set && !isShown(set) ? { position, ...set } : []));
  const words = unseen.flatMap(({ position, text }) =>
    text ? `action ${position} set ${quoted(text, MAX_VALUE_CHARS)}` : [],
  );
  if (unseen.length > words.length) words.push(`${counted(unseen.length - words.length, 'toggle')} set`);
  return status(words.length > 0 && `out of view: ${listed(words, MAX_VALUES)}`);
}
