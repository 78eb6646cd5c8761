import { Columns2, ScanSearch, SquareDashed, SquareSplitHorizontal } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Timeline } from '../../model/view.js';
import { ActionLabel } from '../shell/labels.js';
import { Stepper } from '../shell/stepper.js';
import type { StageOptions } from './stage.js';

interface StepBarProps {
  timeline: Timeline;
  position: number;
  options: StageOptions;
  onOptions: (options: StageOptions) => void;
}

export function StepBar({ timeline: { summary, steps }, position, options, onOptions }: StepBarProps): ReactElement {
  const brief = steps[position];
  const [previous, next] = [steps[position - 1], steps[position + 1]].map(
    (it) => it && { run: summary.id, step: it.step },
  );
  const toggle = (isOn: boolean, change: Partial<StageOptions>, icon: ReactNode, name: string): ReactElement => (
    <button type="button" className="button" aria-pressed={isOn} onClick={() => onOptions({ ...options, ...change })}>
      {icon} {name}
    </button>
  );
  return (
    <div className="step-bar">
      <Stepper previous={previous} next={next} />
      <h2 className="clip" aria-live="polite">
        <span className="muted">Step {brief?.step}</span> {brief && <ActionLabel action={brief.action} />}
      </h2>
      <div className="toggles">
        <div className="joined">
          {toggle(options.layout === 'pair', { layout: 'pair' }, <Columns2 />, 'Side by side')}
          {toggle(options.layout === 'slider', { layout: 'slider' }, <SquareSplitHorizontal />, 'Slider')}
        </div>
        {toggle(options.marks, { marks: !options.marks }, <SquareDashed />, 'Regions')}
        {toggle(options.zoom, { zoom: !options.zoom }, <ScanSearch />, 'Zoom')}
      </div>
    </div>
  );
}
