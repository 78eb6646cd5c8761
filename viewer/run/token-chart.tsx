import './token-chart.css';
import { memo, type ReactElement, useMemo } from 'react';
import type { StepBrief } from '../../model/view.js';
import { goTo } from '../data/place.js';
import { RouteLegend } from '../shell/route-legend.js';
import { count } from '../wording.js';
import { type Column, columnsOf, stepsPerColumn } from './chart-columns.js';

const MAX_LABELLED_COLUMNS = 24;

interface ChartProps {
  run: string;
  steps: StepBrief[];
  position: number;
}

export function TokenChart({ run, steps, position }: ChartProps): ReactElement {
  const columns = useMemo(() => columnsOf(steps), [steps]);
  const size = stepsPerColumn(steps.length);
  const highest = Math.max(0, ...columns.map(({ cost }) => Math.max(cost?.tokens ?? 0, cost?.baseline_tokens ?? 0)));
  return (
    <figure className="token-chart">
      <figcaption>
        <span>Tokens by step{size > 1 && <span className="muted"> (the costliest of each {size})</span>}</span>
        <RouteLegend>
          <li data-tone="baseline">Baseline</li>
          {columns.some(({ failed }) => failed) && <li data-tone="bad">Failed</li>}
        </RouteLegend>
      </figcaption>
      {highest === 0 ? (
        <p className="muted">Compact the run to see what each step costs.</p>
      ) : (
        <div className="plot" data-labelled={columns.length <= MAX_LABELLED_COLUMNS}>
          <div className="axis" aria-hidden>
            <span>{count(highest)}</span>
            <span>0</span>
          </div>
          {columns.map((column, index) => (
            <Bar key={column.first} {...{ run, column, highest }} isCurrent={index === Math.floor(position / size)} />
          ))}
        </div>
      )}
    </figure>
  );
}

interface BarProps {
  run: string;
  column: Column;
  highest: number;
  isCurrent: boolean;
}

const Bar = memo(function Bar({ run, column: { step, cost, failed }, highest, isCurrent }: BarProps): ReactElement {
  const heightOf = (tokens = 0): string => `${(100 * tokens) / highest}%`;
  const costs = cost ? `${count(cost.tokens)} tokens, baseline ${count(cost.baseline_tokens)}` : 'no observation';
  const label = `${failed ? `Step ${failed} failed. ` : ''}Step ${step}: ${costs}`;
  return (
    <button
      type="button"
      tabIndex={-1}
      className="column"
      data-current={isCurrent}
      data-failed={failed !== undefined}
      title={label}
      aria-label={label}
      onClick={() => goTo({ run, step: failed ?? step })}
    >
      <span data-tone="baseline" style={{ height: heightOf(cost?.baseline_tokens) }} />
      {cost && (
        <span data-tone={cost.route} style={{ height: heightOf(cost.tokens) }}>
          <small>{count(cost.tokens)}</small>
        </span>
      )}
    </button>
  );
});
