import { boundsOf, scaledOut } from '../../imaging/pixels.js';
import { area, type Box, intersection, padded, type Size } from '../../model/geometry.js';
import type { ChangedRegion } from '../../model/pixels.js';

export const CROP_MARGIN = 16;

/** A share, from 0 to 100, precise enough that a few pixels do not round to 0. */
export function percent(part: number, whole: number): number {
  return Math.min(100, Math.round((part / whole) * 1e6) / 1e4);
}

export function plainRegion(bbox: Box, kind: string, viewport: Size): ChangedRegion {
  return { bbox, kind, area_pct: percent(area(bbox), area(viewport)), overlap_pct: 0 };
}

/** The whole pixels of the viewport that a crop of the region should show. */
export function cropBoxOf(region: ChangedRegion, viewport: Size): Box {
  const wanted = scaledOut(region.context ?? padded(region.bbox, CROP_MARGIN), 1);
  return intersection(wanted, boundsOf(viewport)) ?? boundsOf(viewport);
}
