import { type Box, type FrameOrigin, intersection, padded } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';

export function inFrame({ x, y, width, height }: Box, { origin, scale }: FrameOrigin): Box {
  return { x: (x - origin.x) / scale, y: (y - origin.y) / scale, width: width / scale, height: height / scale };
}

/** The changed places about which the layouts have nothing to say, so that the probe may have missed something. */
export function unaccountedPlaces(
  changed: readonly Box[],
  before: readonly LayoutEntry[],
  after: readonly LayoutEntry[],
): Box[] {
  const old = new Map(before.map((entry) => [entry.id, entry]));
  const accounted: Box[] = [];
  for (const entry of after) {
    const was = old.get(entry.id);
    old.delete(entry.id);
    const same =
      was &&
      was.paint === entry.paint &&
      was.focused === entry.focused &&
      JSON.stringify(was.box) === JSON.stringify(entry.box);
    const draws = entry.filled || entry.picture || entry.tag === '#text';
    if (entry.picture || entry.unsteady || entry.focused || (draws && !same))
      accounted.push(entry.box, was?.box ?? entry.box);
  }
  accounted.push(...Array.from(old.values(), ({ box }) => box));
  return changed.filter((place) => !accounted.some((box) => intersection(padded(box, 2), place)));
}
