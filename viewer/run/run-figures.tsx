import type { ReactElement } from 'react';
import type { Timeline } from '../../model/view.js';
import { linkTo } from '../data/place.js';
import { count, evalDetails, saving } from '../wording.js';

export function RunFigures({ timeline, position }: { timeline: Timeline; position: number }): ReactElement {
  const { summary } = timeline;
  const { steps, failed_steps, observed_steps, tokens, baseline_tokens, model, evals, comparison } = summary;
  const { compact } = evals;
  const failed = timeline.steps.find(({ ok }, at) => !ok && at > position) ?? timeline.steps.find(({ ok }) => !ok);
  return (
    <dl className="figures">
      <div>
        <dt>Steps</dt>
        <dd className="headline">{count(steps)}</dd>
        <dd>
          {failed ? (
            <a
              className="failure"
              href={linkTo({ run: summary.id, step: failed.step })}
              title={`Go to step ${failed.step}`}
            >
              {count(failed_steps)} failed
            </a>
          ) : (
            'none failed'
          )}
        </dd>
      </div>
      <div title={model && `Images are priced as for ${model}`}>
        <dt>Tokens saved</dt>
        <dd className="headline">{saving(summary)}</dd>
        <dd>
          {observed_steps > 0 ? `${count(tokens)} vs ${count(baseline_tokens)}` : 'not compacted'}
          {observed_steps > 0 && observed_steps < steps && `, in ${count(observed_steps)} of the steps`}
        </dd>
      </div>
      <div title={comparison}>
        <dt>Predicted</dt>
        <dd className="headline">
          {compact ? `${count(compact.passed_steps)} of ${count(compact.evaluated_steps)}` : '–'}
        </dd>
        <dd>{evalDetails(evals).join(', ') || 'not evaluated'}</dd>
      </div>
    </dl>
  );
}
