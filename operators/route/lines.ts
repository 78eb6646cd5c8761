import { area, intersection } from '../../model/geometry.js';
import type { ChangedRegion } from '../../model/pixels.js';
import { quoted } from '../../model/text.js';
import type { Shot } from './plan.js';

const MAX_CAPTIONS = 3;
const MIN_AREA_RATIO = 4;
const MAX_READING_CHARS = 200;

/** The largest regions by name, and a count of the others. */
function captions(regions: ChangedRegion[]): string {
  const bySize = regions.toSorted((a, b) => area(b.bbox) - area(a.bbox));
  // What lies on a far larger change, as markers do on a map, is seen with it.
  const liesOnLarger = ({ bbox }: ChangedRegion) =>
    bySize.some((large) => area(large.bbox) > MIN_AREA_RATIO * area(bbox) && intersection(large.bbox, bbox));
  const distinct = [
    ...new Set(
      bySize.filter((region) => !liesOnLarger(region)).map(({ caption, kind }) => caption ?? `pixels ${kind}`),
    ),
  ];
  const more = distinct.length - MAX_CAPTIONS;
  return [...distinct.slice(0, MAX_CAPTIONS), ...(more > 0 ? [`${more} more`] : [])].join(', ');
}

export function imageLine({ box, regions }: Shot, number: number, whole: boolean): string {
  const corner = regions.some(({ partial }) => partial) ? ` (top left at ${box.x},${box.y})` : '';
  return `image ${number}${whole ? ' (whole screen)' : corner}: ${captions(regions)}`;
}

export function repeatLines(regions: ChangedRegion[]): string[] {
  return [...new Set(regions.map(({ same_as_step }) => same_as_step))].map((step) => {
    const repeated = regions.filter(({ same_as_step }) => same_as_step === step);
    return `${captions(repeated)}, now as in the image of step ${step}`;
  });
}

export function readingLines(regions: ChangedRegion[]): string[] {
  const readings = regions.flatMap(({ ocr_text }) => ocr_text || []);
  return [...new Set(readings)].map((text) => `read from pixels: ${quoted(text, MAX_READING_CHARS)}`);
}
