import type { ReactElement } from 'react';
import type { RunSummary } from '../../model/view.js';
import { count, saving } from '../wording.js';

export function RunFigures({ summary }: { summary: RunSummary }): ReactElement {
  const { steps, failed_steps, observed_steps, tokens, baseline_tokens, model, evals, comparison } = summary;
  const { compact } = evals;
  const baseline = evals.vision_full_state ?? evals.full_state;
  return (
    <dl className="figures">
      <div>
        <dt>Steps</dt>
        <dd className="headline">{count(steps)}</dd>
        <dd className={failed_steps > 0 ? 'failure' : undefined}>
          {failed_steps > 0 ? count(failed_steps) : 'none'} failed
        </dd>
      </div>
      <div title={model && `Images are priced as for ${model}`}>
        <dt>Tokens saved</dt>
        <dd className="headline">{saving(summary)}</dd>
        <dd>{observed_steps > 0 ? `${count(tokens)} vs ${count(baseline_tokens)}` : 'not compacted'}</dd>
      </div>
      <div title={comparison}>
        <dt>Predicted</dt>
        <dd className="headline">
          {compact ? `${count(compact.passed_steps)} of ${count(compact.evaluated_steps)}` : '–'}
        </dd>
        <dd>
          {compact?.predictor ?? 'not evaluated'}
          {baseline && `, baseline ${count(baseline.passed_steps)}`}
        </dd>
      </div>
    </dl>
  );
}
