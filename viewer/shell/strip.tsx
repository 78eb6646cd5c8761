import './strip.css';
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';

const FRAME_WIDTH = 156;
const EDGE = 12;

interface StripProps {
  count: number;
  position: number;
  frameAt: (position: number) => ReactElement;
}

/** A row of frames. Only those in view are in the document. */
export function Strip({ count, position, frameAt }: StripProps): ReactElement {
  const strip = useRef<HTMLElement>(null);
  // Noted before the frames change, since the one with the focus may be about to go.
  const hasFocus = strip.current?.contains(document.activeElement) ?? false;
  const frames = useVirtualizer({
    horizontal: true,
    count,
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
          <li key={index} style={{ left: start, width: size }} aria-posinset={index + 1} aria-setsize={count}>
            {frameAt(index)}
          </li>
        ))}
      </ol>
    </nav>
  );
}
