import type { ReactElement } from 'react';
import type { StepView } from '../../model/view.js';
import { count, duration } from '../wording.js';
import { FactCard, Readings } from './fact-card.js';

export function TimingCard({
  times,
  framesDropped,
}: Pick<StepView, 'times'> & { framesDropped: number }): ReactElement {
  if (!times) {
    return (
      <FactCard title="Timing">
        <p className="muted">The recorder kept no times.</p>
      </FactCard>
    );
  }
  const [acting, settling] = [times.acted - times.started, times.settled - times.acted];
  return (
    <FactCard title="Timing" aside={<b>{duration(acting + settling)}</b>}>
      <div className="phases">
        <span style={{ flexGrow: acting }} title="Acting" />
        <span style={{ flexGrow: settling }} title="Settling" />
      </div>
      <Readings
        of={{
          Acting: duration(acting),
          Settling: duration(settling),
          Started: new Date(times.started).toLocaleTimeString(),
          'Frames dropped': count(framesDropped),
        }}
      />
    </FactCard>
  );
}
