// The refs on an annotated screenshot, and the words that go with it.
import type { Box, Point } from '../../model/geometry.js';

/** A ref that is drawn on a picture. */
export interface PictureMark {
  ref: string;
  /** As an observation would name it: `e5 button "Save"`. */
  label: string;
  /** In the picture. */
  box: Box;
  /** Where the pointer reaches it, as an action's `point`. Absent when it is outside the viewport. */
  point?: Point;
}

const MAX_LISTED_MARKS = 150;

/** @internal `origin` is the picture's top left corner, as an action's `point`. */
export function markLines({ marks, origin }: { marks?: PictureMark[]; origin?: Point }): string[] {
  if (!marks || !origin) return [];
  const pointed = marks.flatMap(({ label, point }) => (point ? `${label} point=${point.x},${point.y}` : []));
  const unlisted = marks.length - Math.min(pointed.length, MAX_LISTED_MARKS);
  return [
    `one pixel is one unit of point=, and the top left is point=${origin.x},${origin.y}`,
    ...pointed.slice(0, MAX_LISTED_MARKS),
    ...(unlisted > 0 ? [`… ${unlisted} more in the picture`] : []),
  ];
}
