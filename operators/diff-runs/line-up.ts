import { diffArrays } from 'diff';
import type { StepAccount } from './account.js';
import { type Both, type Likeness, SIDES } from './likeness.js';

/** A step of each run, or of one. */
export type Row = Partial<Both<StepAccount>> & {
  /** The one step is minor, but failed, and its run did not make up for that. */
  isFailure?: boolean;
};

/** It does nothing to the page, so what it finds is the doing of the action before. */
export function isPassive({ action: { type } }: StepAccount): boolean {
  return type === 'observe' || type === 'wait';
}

/** A run is no different for having this step more, unless the page then is. */
export function isMinor(step: StepAccount): boolean {
  return isPassive(step) || step.missed || step.action.type === 'scroll' || step.action.type === 'hover';
}

/** A plain look fails only by how it was asked for, and a miss is made good by another try that works. */
function isFailure(step: StepAccount, run: readonly StepAccount[]): boolean {
  const { type, expect } = step.action;
  if (step.error === undefined || !isMinor(step) || (type === 'observe' && !expect)) return false;
  if (!step.missed) return true;
  const next = run.slice(step.index + 1).find((it) => !it.missed && (it.action.type === type || !isMinor(it)));
  return next?.action.type !== type || next.error !== undefined;
}

/** The steps of two runs side by side, in groups: an action, and the minor steps that follow it. */
export function lineUp(steps: Both<readonly StepAccount[]>, likeness: Likeness): Row[][] {
  const isAlike = (a: StepAccount, b: StepAccount): boolean =>
    likeness.outline('a', a.key) === likeness.outline('b', b.key);
  const [activeA, activeB] = SIDES.map((side) => steps[side].filter((step) => !isPassive(step)));
  const anchors = pairsOf(activeA ?? [], activeB ?? [], isAlike);
  // Between those, two actions of one type are taken for the same step done differently, and then looks and waits pair off.
  const isOfType = (a: StepAccount, b: StepAccount): boolean =>
    a.action.type === b.action.type && !isPassive(a) && a.missed === b.missed;
  const isMissedBy = (a: StepAccount, b: StepAccount): boolean => a.action.type === b.action.type && !isPassive(a);
  const isSameWait = (a: StepAccount, b: StepAccount): boolean => isPassive(a) && isAlike(a, b);
  const pairs = [isOfType, isMissedBy, isSameWait].reduce((found, matches) => refined(steps, found, matches), anchors);

  const groups: Row[][] = [];
  const add = (row: Row): void => {
    const isFollowing = row.a && row.b ? isPassive(row.a) : isMinor((row.a ?? row.b) as StepAccount);
    if (isFollowing && groups.length > 0) groups.at(-1)?.push(row);
    else groups.push([row]);
  };
  for (const { between, pair } of stretches(steps, pairs)) {
    const singles: Row[] = SIDES.flatMap((side) =>
      between[side].map((step) => ({ [side]: step, isFailure: isFailure(step, steps[side]) })),
    );
    // What follows the last pair in each run belongs to that, and so comes before the other run's extra actions.
    const followsPair = (row: Row): boolean =>
      SIDES.some((side) => row[side] && between[side].slice(0, between[side].indexOf(row[side]) + 1).every(isMinor));
    for (const row of [...singles.filter(followsPair), ...singles.filter((it) => !followsPair(it))]) add(row);
    if (pair) add(pair);
  }
  return groups;
}

type Pair = Both<StepAccount>;
type Matches = (a: StepAccount, b: StepAccount) => boolean;

function pairsOf(a: StepAccount[], b: StepAccount[], comparator: Matches): Pair[] {
  const pairs: Pair[] = [];
  let [atA, atB] = [0, 0];
  for (const { added, removed, count } of diffArrays(a, b, { comparator })) {
    for (let at = 0; at < count && !added && !removed; at++)
      pairs.push({ a: a[atA + at] as StepAccount, b: b[atB + at] as StepAccount });
    if (!added) atA += count;
    if (!removed) atB += count;
  }
  return pairs;
}

function refined(steps: Both<readonly StepAccount[]>, pairs: Pair[], matches: Matches): Pair[] {
  return [...stretches(steps, pairs)].flatMap(({ between, pair }) => [
    ...pairsOf(between.a, between.b, matches),
    ...(pair ? [pair] : []),
  ]);
}

/** Each pair with the unpaired steps before it, and then those after the last. */
function* stretches(
  steps: Both<readonly StepAccount[]>,
  pairs: Pair[],
): Generator<{ between: Both<StepAccount[]>; pair?: Pair }> {
  let from = { a: 0, b: 0 };
  for (const pair of [...pairs, undefined]) {
    yield { between: { a: steps.a.slice(from.a, pair?.a.index), b: steps.b.slice(from.b, pair?.b.index) }, pair };
    if (pair) from = { a: pair.a.index + 1, b: pair.b.index + 1 };
  }
}
