import { Fragment, type ReactElement } from 'react';
import type { NamedPrediction, StepBrief, StepView } from '../../model/view.js';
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

function Predicted({ prediction }: { prediction: NamedPrediction }): ReactElement {
  const { predicted_next_action: action, target_name, passed, match_reason, rationale, error } = prediction;
  if (!action) return <dd className="failure">No answer: {error}</dd>;
  return (
    <dd>
      <Verdict passed={passed} /> <ActionLabel action={action} /> <bdi className="muted">{target_name}</bdi>
      {!passed && <p className="sentence">{match_reason}</p>}
      <p className="sentence">{rationale}</p>
    </dd>
  );
}
