import { map, type Observable, of } from 'rxjs';
import { flatColour } from '../../imaging/colours.js';
import { inImage } from '../../imaging/pixels.js';
import { type Box, padded } from '../../model/geometry.js';
import type { ChangedRegion } from '../../model/pixels.js';
import type { Transition } from '../../model/transition.js';
import { pixelsOf } from '../visual/frames.js';
import { cropBoxOf } from '../visual/regions.js';

const BORDER_PX = 4;
/** Inside its border, anything smaller may be flat and still have a shape. */
const MIN_PICTURE_PX = 48;

export function withBlanks({ after }: Transition, regions: ChangedRegion[]): Observable<ChangedRegion[]> {
  const { image, state } = after;
  if (!image || regions.length === 0) return of(regions);
  return pixelsOf(image).pipe(
    map((pixels) => {
      const colourOf = (box: Box) => {
        const within = inImage(box, pixels, state.viewport);
        return within && flatColour(pixels, within);
      };
      return regions.map((region) => {
        const { kind, bbox } = region;
        // The crop of an empty picture would show only its border and its neighbours.
        const isWhole = /^(shown|appeared)$/.test(kind) && Math.min(bbox.width, bbox.height) > MIN_PICTURE_PX;
        const blank = colourOf(isWhole ? padded(bbox, -BORDER_PX) : cropBoxOf(region, state.viewport));
        return blank ? { ...region, blank } : region;
      });
    }),
  );
}
