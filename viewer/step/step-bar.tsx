import { ChevronLeft, ChevronRight, Columns2, ScanSearch, SquareDashed, SquareSplitHorizontal } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Timeline } from '../../model/view.js';
import { showStep } from '../data/place.js';
import { ActionLabel } from '../shell/labels.js';
import type { StageOptions } from './stage.js';

interface StepBarProps {
  timeline: Timeline;
  position: number;
  options: StageOptions;
  onOptions: (options: StageOptions) => void;
}

export function StepBar({ timeline: { summary, steps }, position, options, onOptions }: StepBarProps): ReactElement {
  const brief = steps[position];
  const neighbour = (offset: number, title: string, icon: ReactNode): ReactElement => {
    const step = steps[position + offset]?.step;
    return (
      <button
        type="button"
        className="button"
        title={title}
        disabled={!step}
        onClick={() => step && showStep(summary.id, step)}
      >
        {icon}
      </button>
    );
  };
  const toggle = (isOn: boolean, change: Partial<StageOptions>, icon: ReactNode, name: string): ReactElement => (
    <button type="button" className="button" aria-pressed={isOn} onClick={() => onOptions({ ...options, ...change })}>
      {icon} {name}
    </button>
  );
  return (
    <div className="step-bar">
      <div className="joined">
        {neighbour(-1, 'Previous step (←)', <ChevronLeft />)}
        {neighbour(1, 'Next step (→)', <ChevronRight />)}
      </div>
      <h2 className="clip" aria-live="polite">
        <span className="muted">Step {brief?.step}</span> {brief && <ActionLabel action={brief.action} />}
      </h2>
      <div className="joined">
        {toggle(options.layout === 'pair', { layout: 'pair' }, <Columns2 />, 'Side by side')}
        {toggle(options.layout === 'slider', { layout: 'slider' }, <SquareSplitHorizontal />, 'Slider')}
      </div>
      {toggle(options.marks, { marks: !options.marks }, <SquareDashed />, 'Regions')}
      {toggle(options.zoom, { zoom: !options.zoom }, <ScanSearch />, 'Zoom')}
    </div>
  );
}
