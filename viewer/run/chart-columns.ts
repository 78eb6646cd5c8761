import type { StepBrief } from '../../model/view.js';

/** With more steps than this, neighbours share a column. */
const MAX_COLUMNS = 120;

export interface Column {
  first: number;
  /** The costliest of its steps, which stands for them all, so that no spike is averaged away. */
  step: number;
  cost?: StepBrief['cost'];
  /** The first of its steps that failed. */
  failed?: number;
}

export function stepsPerColumn(stepCount: number): number {
  return Math.ceil(stepCount / MAX_COLUMNS);
}

export function columnsOf(steps: StepBrief[]): Column[] {
  const size = stepsPerColumn(steps.length);
  const columns: Column[] = [];
  for (const [position, { step, cost, ok }] of steps.entries()) {
    if (position % size === 0) columns.push({ first: step, step, cost });
    const column = columns.at(-1) as Column;
    if ((cost?.tokens ?? 0) > (column.cost?.tokens ?? 0)) Object.assign(column, { step, cost });
    if (!ok) column.failed ??= step;
  }
  return columns;
}
