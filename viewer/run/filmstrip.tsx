import './filmstrip.css';
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';
import type { StepBrief, Timeline } from '../../model/view.js';
import { linkTo } from '../data/place.js';
import { fileUrl } from '../data/server.js';
import { ActionLabel } from '../shell/labels.js';
import { Thumbnail } from '../shell/thumbnail.js';

const FRAME_WIDTH = 156;
const EDGE = 12;

/** Only the frames in view are in the document. */
export function Filmstrip({ timeline, position }: { timeline: Timeline; position: number }): ReactElement {
  const { steps } = timeline;
  const strip = useRef<HTMLElement>(null);
  // Noted before the frames change, since the one with the focus may be about to go.
  const hasFocus = strip.current?.contains(document.activeElement) ?? false;
  const frames = useVirtualizer({
    horizontal: true,
    count: steps.length,
    getScrollElement: () => strip.current,
    estimateSize: () => FRAME_WIDTH,
    overscan: 3,
    // The current frame always stays, so that Tab can reach the strip and the focus is not lost by scrolling.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), Math.max(0, position)])].sort((a, b) => a - b),
    ...{ paddingStart: EDGE, paddingEnd: EDGE, scrollPaddingStart: FRAME_WIDTH, scrollPaddingEnd: FRAME_WIDTH },
  });
  useEffect(() => {
    if (position >= 0) frames.scrollToIndex(position);
  }, [frames, position]);
  useLayoutEffect(() => {
    if (hasFocus) strip.current?.querySelector<HTMLElement>('[aria-current]')?.focus({ preventScroll: true });
  });
  return (
    <nav className="filmstrip" aria-label="Steps" ref={strip}>
      <ol style={{ width: frames.getTotalSize() }}>
        {frames.getVirtualItems().map(({ index, start, size }) => (
          <li key={index} style={{ left: start, width: size }} aria-posinset={index + 1} aria-setsize={steps.length}>
            <Frame timeline={timeline} brief={steps[index] as StepBrief} isCurrent={index === position} />
          </li>
        ))}
      </ol>
    </nav>
  );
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
