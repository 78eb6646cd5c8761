import { Fragment, type ReactElement } from 'react';
import type { StepBrief, StepView, ViewedPrediction } from '../../model/view.js';
import { ActionLabel, Verdict } from '../shell/labels.js';
import { CONTEXT_NAMES, entriesOf } from '../wording.js';
import { FactCard } from './fact-card.js';

export function NextActionCard({
  predictions,
  next,
}: Pick<StepView, 'predictions'> & { next?: StepBrief }): ReactElement {
  const made = entriesOf(predictions);
  const recorded = made[0]?.[1].expected_next_action ?? next?.action;
  return (
    <FactCard title="Next action">
      {recorded ? (
        <dl className="predictions">
          <dt>Recorded</dt>
          <dd>
            <ActionLabel action={recorded} />
          </dd>
          {made.length === 0 && (
            <>
              <dt>Predicted</dt>
              <dd className="muted">Not evaluated</dd>
            </>
          )}
          {made.map(([mode, prediction]) => (
            <Fragment key={mode}>
              <dt>{CONTEXT_NAMES[mode]}</dt>
              <Predicted prediction={prediction} />
            </Fragment>
          ))}
        </dl>
      ) : (
        <p className="muted">This is the last step.</p>
      )}
    </FactCard>
  );
}

function Predicted({ prediction }: { prediction: ViewedPrediction }): ReactElement {
  const { predicted_next_action: action, passed, match_reason, rationale, error } = prediction;
  if (!action) return <dd className="failure">No answer: {error}</dd>;
  return (
    <dd>
      <details>
        <summary>
          <Verdict passed={passed} /> <ActionLabel action={action} />
        </summary>
        <p className="sentence muted">{match_reason}</p>
        <p className="sentence muted">{rationale}</p>
      </details>
    </dd>
  );
}
