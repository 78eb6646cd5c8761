import type { Change } from '../../../model/diff.js';
import { groupBy } from '../../../model/sequence.js';
import { maskDigits } from '../../../model/text.js';
import { recordOf } from '../record.js';
import { countOnlyEntry, type Entry, type Step } from './entry.js';

/** If a list has more similar changes than this, only those on screen are printed. */
const MAX_REPEATS = 20;
/** An outcome shared by at most this many records is an outlier, provided that most others agree. */
const MAX_OUTLIER_RECORDS = 5;

/** Sets apart the changes that repeat in record after record off screen, as when every row gains a button. */
export function splitRepeats(
  changes: readonly Change[],
  { after: { tree, inView } }: Step,
): { kept: Change[]; countOnly: Entry[] } {
  if (changes.length <= MAX_REPEATS) return { kept: [...changes], countOnly: [] };
  const placed = changes.flatMap((change) => {
    const node = tree.get(change.within ?? change.ref);
    return node ? [{ change, unit: recordOf(node, tree) ?? node }] : [];
  });
  const kinds = groupBy(placed, ({ change, unit }) => `${change.type} ${unit.role} ${tree.parentOf(unit)?.ref}`);
  const groups = [...kinds.values()].filter((alike) => new Set(alike.map(({ unit }) => unit)).size > MAX_REPEATS);
  const unseen = groups.flatMap(withoutOutliers).filter(({ unit }) => !inView.has(unit.ref));
  const setApart = new Set(unseen.map(({ change }) => change));
  return {
    kept: changes.filter((change) => !setApart.has(change)),
    countOnly: unseen.map(({ change, unit }) => countOnlyEntry([change], unit)),
  };
}

/** Outliers are printed even off screen: one failed job among hundreds that finished. */
function withoutOutliers<T extends { change: Change }>(group: T[]): T[] {
  const outcomeOf = ({ change }: T): string => maskDigits(String(change.after ?? change.detail));
  const outcomes = [...groupBy(group, outcomeOf).values()];
  const outliers = new Set(outcomes.filter(({ length }) => length <= MAX_OUTLIER_RECORDS).flat());
  const isFew = outliers.size <= Math.min(MAX_REPEATS, group.length / 4);
  return isFew ? group.filter((member) => !outliers.has(member)) : group;
}
