import type { StepBrief } from '../../model/view.js';

/** With more steps than this, neighbours share a column. */
const MAX_COLUMNS = 120;

export interface Column {
  first: number;
  /** The costliest of its steps, which stands for them all, so that no spike is averaged away. */
  step: number;
  cost?: StepBrief['cost'];
}

export function stepsPerColumn(stepCount: number): number {
  return Math.ceil(stepCount / MAX_COLUMNS);
}

export function columnsOf(steps: StepBrief[]): Column[] {
  const size = stepsPerColumn(steps.length);
  const columns: Column[] = [];
  for (const [position, { step, cost }] of steps.entries()) {
    const column = columns.at(-1);
    if (!column || position % size === 0) columns.push({ first: step, step, cost });
    else if ((cost?.tokens ?? 0) > (column.cost?.tokens ?? 0)) Object.assign(column, { step, cost });
  }
  return columns;
}
