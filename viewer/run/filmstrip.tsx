import type { ReactElement } from 'react';
import type { StepBrief, Timeline } from '../../model/view.js';
import { linkTo } from '../data/place.js';
import { fileUrl } from '../data/server.js';
import { ActionLabel } from '../shell/labels.js';
import { Strip } from '../shell/strip.js';
import { Thumbnail } from '../shell/thumbnail.js';

export function Filmstrip({ timeline, position }: { timeline: Timeline; position: number }): ReactElement {
  const { steps } = timeline;
  const frameAt = (at: number): ReactElement => (
    <Frame timeline={timeline} brief={steps[at] as StepBrief} isCurrent={at === position} />
  );
  return <Strip count={steps.length} position={position} frameAt={frameAt} />;
}

interface FrameProps {
  timeline: Timeline;
  brief: StepBrief;
  isCurrent: boolean;
}

function Frame({ timeline, brief, isCurrent }: FrameProps): ReactElement {
  const { step, action, ok, screenshot, nearest_screenshot, cost, predicted } = brief;
  const run = timeline.summary.id;
  const picture = screenshot ?? nearest_screenshot;
  return (
    <a
      className="frame"
      href={linkTo({ run, step })}
      aria-current={isCurrent ? 'step' : undefined}
      tabIndex={isCurrent ? 0 : -1}
      data-tone={cost?.route ?? 'baseline'}
    >
      <Thumbnail url={picture && fileUrl(run, picture, timeline.version)} />
      <span className="caption">
        <span className="muted">{step}</span> <ActionLabel action={action} />
      </span>
      <span className="flags">
        {picture !== screenshot && (
          <span className="nearest" title="The nearest frame: this step has no picture of its own">
            ≈
          </span>
        )}
        {!ok && <span data-tone="bad">Failed</span>}
        {predicted === false && (
          <span data-tone="changed" title="The action after this step was not the predicted one">
            Mispredicted
          </span>
        )}
      </span>
    </a>
  );
}
