import type { Change } from '../../../model/diff.js';
import { groupBy } from '../../../model/sequence.js';
import { recordOf } from '../record.js';
import { crowdedEntry, type Entry, type Step } from './entry.js';

/** Of more like changes than this in one list, only those on screen are printed. */
const CROWD = 20;
/** An outcome that no more records than this share is an exception, where most of the others agree. */
const RARE = 5;

/** Sets apart the changes that repeat in record after record off screen, as when every row gains a button. */
export function thinned(
  changes: readonly Change[],
  { after: { tree, inView } }: Step,
): { kept: Change[]; crowded: Entry[] } {
  if (changes.length <= CROWD) return { kept: [...changes], crowded: [] };
  const placed = changes.flatMap((change) => {
    const node = tree.get(change.within ?? change.ref);
    return node ? [{ change, unit: recordOf(node, tree) ?? node }] : [];
  });
  const kinds = groupBy(placed, ({ change, unit }) => `${change.type} ${unit.role} ${tree.parentOf(unit)?.ref}`);
  const crowds = [...kinds.values()].filter((alike) => new Set(alike.map(({ unit }) => unit)).size > CROWD);
  const unseen = crowds.flatMap(withoutExceptions).filter(({ unit }) => !inView.has(unit.ref));
  const setApart = new Set(unseen.map(({ change }) => change));
  return {
    kept: changes.filter((change) => !setApart.has(change)),
    crowded: unseen.map(({ change, unit }) => crowdedEntry([change], unit)),
  };
}

/** The one job that failed among hundreds that finished is the news, wherever it stands. */
function withoutExceptions<T extends { change: Change }>(crowd: T[]): T[] {
  const outcomeOf = ({ change }: T): string => String(change.after ?? change.detail).replace(/\p{N}+/gu, '#');
  const outcomes = [...groupBy(crowd, outcomeOf).values()];
  const exceptions = new Set(outcomes.filter(({ length }) => length <= RARE).flat());
  const isFew = exceptions.size <= Math.min(CROWD, crowd.length / 4);
  return isFew ? crowd.filter((member) => !exceptions.has(member)) : crowd;
}
