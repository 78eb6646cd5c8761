import type { ReactElement } from 'react';
import type { StepView } from '../../model/view.js';
import { RouteBadge } from '../shell/labels.js';
import { count, saving } from '../wording.js';
import { FactCard, Readings } from './fact-card.js';

const percent = (value: number | undefined): string | undefined =>
  value === undefined ? undefined : `${Number(value.toFixed(2))}%`;

export function RouteCard({ observation, pages }: Pick<StepView, 'observation' | 'pages'>): ReactElement {
  if (!observation) {
    return (
      <FactCard title="Route">
        <p className="muted">None yet.</p>
      </FactCard>
    );
  }
  const { route, route_reason, tokens_estimate: tokens, baseline_tokens_estimate: baseline_tokens } = observation;
  // A step whose pictures were not compared stores 0.
  const pixels =
    observation.kind !== 'keyframe' && pages?.before.screenshot && pages.after.screenshot ? observation : undefined;
  return (
    <FactCard title="Route" aside={<RouteBadge route={route} />}>
      <p className="sentence">{route_reason}</p>
      <Readings
        of={{
          Baseline: count(baseline_tokens),
          Saved: saving({ tokens, baseline_tokens }),
          'Pixels changed': percent(pixels?.visual_raw_changed_pct),
          Unexplained: percent(pixels?.visual_changed_pct),
          Confidence: observation.confidence?.toFixed(2),
        }}
      />
    </FactCard>
  );
}
