import { type ReactElement, useState } from 'react';
import type { Box, Size } from '../../model/geometry.js';
import type { Side } from '../../model/view.js';
import { useHighlight } from './highlight.js';

/** Keeps an outline clear of the words inside it. */
const OUTSET = 3;

interface ShotProps {
  side: Side;
  url: string | undefined;
  viewport: Size;
  /** The part of the viewport to show. */
  frame: Box;
  showsMarks: boolean;
}

/** A screenshot with its marks, drawn in the page's CSS pixels whatever the device scale was. */
export function Shot({ side, url, viewport, frame, showsMarks }: ShotProps): ReactElement {
  const { marks, litMarks, pointAt } = useHighlight();
  const [brokenUrl, setBrokenUrl] = useState<string>();
  const drawn = marks
    .flatMap((mark, key) => (mark.boxes[side] ? { mark, key, box: mark.boxes[side] } : []))
    .filter(({ mark }) => litMarks.includes(mark) || (showsMarks && mark.kind !== 'named'))
    // Small ones go on top, where they can be pointed at.
    .sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
  return (
    <div className="shot">
      {(url === undefined || url === brokenUrl) && <p>No screenshot</p>}
      <svg viewBox={`${frame.x} ${frame.y} ${frame.width} ${frame.height}`} role="img" aria-label={`The page ${side}`}>
        {url !== brokenUrl && <image href={url} {...viewport} onError={() => setBrokenUrl(url)} />}
        {drawn.map(({ mark, key, box }) => (
          <rect
            key={key}
            x={box.x - OUTSET}
            y={box.y - OUTSET}
            width={box.width + 2 * OUTSET}
            height={box.height + 2 * OUTSET}
            rx={4}
            data-tone={mark.kind}
            data-lit={litMarks.includes(mark)}
            onPointerEnter={() => pointAt(mark)}
            onPointerLeave={() => pointAt(undefined)}
          >
            <title>{mark.label}</title>
          </rect>
        ))}
      </svg>
    </div>
  );
}
