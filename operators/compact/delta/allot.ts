import type { TreeIndex } from '../../../model/tree-index.js';
import { counted } from '../../wording/node.js';
import { costOf, joined, type Passage, passage } from '../passage.js';
import { holderOf } from '../scene.js';
import type { Entry } from './entry.js';

/** An entry that costs more than this waits until the short facts are told. */
const MAX_SHORT_ENTRY_TOKENS = 80;
/** A long entry leaves room for up to this many others. */
const MAX_SHARING_ENTRIES = 3;
const COUNT_RESERVE_TOKENS = 22;

/** Shares the budget among the entries, prints them in their own order, and counts those that get none. */
export function allot(entries: readonly Entry[], budget: number, tree: TreeIndex): Passage {
  const wanted = entries.filter(({ isCountOnly }) => !isCountOnly);
  const isAllTold = wanted.length === entries.length && wanted.reduce((sum, { cost }) => sum + cost, 0) <= budget;
  if (isAllTold) {
    const whole = joined(entries.map((entry) => entry.print(budget)));
    if (costOf(whole) <= budget) return whole;
  }

  const told = new Map<Entry, Passage>();
  let left = budget - COUNT_RESERVE_TOKENS;
  const offer = (entry: Entry, allowance: number): void => {
    if (told.has(entry) || allowance <= 0 || (entry.cost > allowance && !entry.isTruncatable)) return;
    const printed = entry.print(allowance);
    const cost = costOf(printed);
    if (cost > allowance) return;
    told.set(entry, printed);
    left -= cost;
  };

  const byView = wanted.toSorted((a, b) => Number(b.inView) - Number(a.inView));
  const short = byView.filter(({ cost }) => cost <= MAX_SHORT_ENTRY_TOKENS);
  const long = byView
    .filter(({ cost }) => cost > MAX_SHORT_ENTRY_TOKENS)
    .sort((a, b) => Number(b.inView) - Number(a.inView) || a.cost - b.cost);
  const keptForLong = long.some(({ inView }) => inView) && Number.isFinite(left) ? left / 2 : 0;
  for (const entry of short) if (entry.cost <= left - keptForLong) offer(entry, left - keptForLong);
  for (const [at, entry] of long.entries()) {
    const sharers = long.slice(at, at + MAX_SHARING_ENTRIES).filter(({ inView }) => inView === entry.inView).length;
    offer(entry, Math.max(left / sharers, Math.min(left, MAX_SHORT_ENTRY_TOKENS)));
  }
  for (const entry of short) offer(entry, left);

  const untold = entries.filter((entry) => !told.has(entry));
  return joined([...entries.flatMap((entry) => told.get(entry) ?? []), countOf(untold, tree)]);
}

function countOf(untold: readonly Entry[], tree: TreeIndex): Passage {
  const size = (entries: readonly Entry[]): number =>
    entries.reduce((sum, { changes }) => sum + Math.max(1, changes.length), 0);
  const inPage = untold.filter(({ anchor }) => anchor);
  const events = untold.filter(({ anchor }) => !anchor);
  const lines: string[] = [];
  if (inPage.length > 0) {
    const holder = holderOf(
      inPage.flatMap(({ anchor }) => anchor ?? []),
      tree,
    );
    lines.push(`… ${counted(size(inPage), 'more change')} in ${holder.ref}`);
  }
  if (events.length > 0) lines.push(`… ${counted(size(events), 'more event')}`);
  return { ...passage(...lines), missed: size(untold.filter(({ isCountOnly }) => !isCountOnly)) };
}
