// Options that are checkboxes or radio buttons, for `select`.
import type { Action } from '../../model/action.js';
import { wordsOf } from '../../model/target/guess.js';
import { isSpeltAs } from '../../model/target/strict.js';
import { folded, wordMatcher } from '../../model/target/words.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import type { ActionContext } from './context.js';
import { optionsIn } from './options.js';
import { resolverOf } from './targets.js';

const lettersOf = (text = ''): string => wordsOf(folded(text)).join(' ');

function boxCalled(context: ActionContext, words: string, boxes: readonly TreeNode[]): TreeNode | undefined {
  const isMeant = (option: string, { name = '' }: TreeNode): boolean =>
    context.wholeNames.includes(words) ? isSpeltAs(name, option) : lettersOf(name) === lettersOf(option);
  const fitting = optionsIn(context, words).map((option) => boxes.filter((it) => isMeant(option, it)));
  const [only, other] = fitting.find(({ length }) => length > 0) ?? [];
  return other ? undefined : only;
}

/** Where a label stands over some boxes, the one with these words. `named` is the label or the first of them. */
export function boxUnder(context: ActionContext, named: TreeNode, words: string): TreeNode | undefined {
  if (named.control && named.checked === undefined) return undefined;
  const { tree } = resolverOf(context);
  const next = tree.parentOf(named)?.children?.[tree.positionOf(named) + 1];
  const first = named.control ? named : next && [...descendants(next)].find(({ control }) => control);
  if (first?.checked === undefined) return undefined;
  const boxesIn = (holder: TreeNode): TreeNode[] => [...descendants(holder)].filter(({ role }) => role === first.role);
  const group = [...tree.lineage(first)].find((it) => boxesIn(it).length > 1);
  const all = group ? [...descendants(group)] : [];
  const from = all.slice(all.indexOf(first));
  // Words of their own begin the next question.
  const isLabel = (it: TreeNode): boolean =>
    it.name !== undefined && ![...tree.lineage(it)].some(({ control }) => control);
  const end = from.findIndex(isLabel);
  const own = (end < 0 ? from : from.slice(0, end)).filter(({ role }) => role === first.role);
  return boxCalled(context, words, own);
}

/** The same in a dialog whose title has the target's words, and which has no dropdown. */
export function boxInDialog(context: ActionContext, { target, text }: Action): TreeNode | undefined {
  if (!context.query.latest?.modal?.refs.length) return undefined;
  const { reachable } = resolverOf(context);
  const isTitled = reachable.some(({ role, name }) => role === 'heading' && name && wordMatcher(target ?? '')(name));
  const boxes = reachable.filter(({ checked }) => checked !== undefined);
  return isTitled && !reachable.some(({ role }) => role === 'combobox')
    ? boxCalled(context, text ?? '', boxes)
    : undefined;
}
