import { scaledOut } from '../../imaging/pixels.js';
import { area, intersection, union } from '../../model/geometry.js';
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
  if (whole) return `image ${number} (whole screen): ${captions(regions)}`;
  return `image ${number}: ${captions(regions)} (top left at ${box.x},${box.y})`;
}

/** What stands in for the images that are not sent. */
export function unsentLines(unsent: ChangedRegion[]): string[] {
  const worded = new Set(unsent.flatMap(({ words, caption }) => (words && caption ? `~ ${caption}` : [])));
  return [...worded, ...lookLines(unsent.filter(({ words }) => !words))];
}

function lookLines(regions: ChangedRegion[]): string[] {
  const lookOf = ({ blank, same_as_step, kind }: ChangedRegion) => {
    if (blank === undefined) return `now as in the image of step ${same_as_step}`;
    return kind === 'vanished' ? 'leaving a blank' : `blank (${blank})`;
  };
  return [...new Set(regions.map(lookOf))].map((look) => {
    const alike = regions.filter((region) => lookOf(region) === look);
    if (alike[0]?.blank === undefined) return `${captions(alike)}, ${look}`;
    const { x, y, width, height } = scaledOut(alike.map(({ bbox }) => bbox).reduce(union), 1);
    return `${captions(alike)}, ${look}, ${width}x${height} at ${x},${y}`;
  });
}

export function readingLines(regions: ChangedRegion[]): string[] {
  const readings = regions.flatMap(({ ocr_text }) => ocr_text || []);
  return [...new Set(readings)].map((text) => `read from pixels: ${quoted(text, MAX_READING_CHARS)}`);
}
