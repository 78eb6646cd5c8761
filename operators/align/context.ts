// How much around a change a crop must show for it to be understood.
import { areNear } from '../../imaging/components.js';
import { area, type Box, contains, intersection, padded, union } from '../../model/geometry.js';
import { CROP_MARGIN } from '../visual/regions.js';
import { draws, type Item, isIcon, isPicture, isText, lineage } from './item.js';
import type { Scene } from './scene.js';

/** Shares of the viewport. The first leaves room for rounding and for a second small crop within a quarter. */
const MAX_CROP_SHARE = 0.22;
const MAX_CONTAINER_SHARE = 0.04;
const MAX_CHART_SHARE = 0.12;
const MAX_SEPARATE_CROPS = 3;
const MAX_LABEL_DISTANCE_PX = 28;
const EDGE_PX = 6;

/** Whether changes lie so far apart in a large picture that each is better shown alone. */
export function areScattered(changes: Box[], item: Item | undefined, { viewport }: Scene): boolean {
  const limit = MAX_CROP_SHARE * area(viewport);
  if (!item || !isPicture(item) || changes.length > MAX_SEPARATE_CROPS) return false;
  const fitsAlone = (change: Box) => area(padded(change, CROP_MARGIN)) <= limit / changes.length;
  return area(padded(changes.reduce(union), CROP_MARGIN)) > limit && changes.every(fitsAlone);
}

/** `crops` is how many share the room that one crop would have. */
export function contextOf(change: Box, item: Item | undefined, scene: Scene, crops: number): Box {
  const limit = (MAX_CROP_SHARE * area(scene.viewport)) / crops;
  if (item?.seenAfter && isPicture(item)) return inPicture(change, item.seenAfter, limit);
  const subject = withContainer(change, item, scene);
  const labelled = scene.items
    .flatMap((other) => (isText(other) && other.seenAfter && isLabel(other.seenAfter, subject) ? other.seenAfter : []))
    .reduce(
      (box, label) => (area(union(box, label)) <= 3 * area(subject) + limit / 10 ? union(box, label) : box),
      subject,
    );
  return padded(labelled, labelled === subject ? CROP_MARGIN : EDGE_PX);
}

function isLabel(text: Box, subject: Box): boolean {
  const isBeside = text.y < subject.y + subject.height && subject.y < text.y + text.height;
  return areNear(text, subject, isBeside ? MAX_LABEL_DISTANCE_PX : MAX_LABEL_DISTANCE_PX / 2);
}

/** All of a picture if that is small. Else the change with a chart's axes, or failing that with a margin. */
function inPicture(change: Box, picture: Box, limit: number): Box {
  const axesCorner = { x: picture.x, y: picture.y + picture.height, width: 0, height: 0 };
  const parts = [union(padded(change, 2 * CROP_MARGIN), axesCorner), padded(change, 96), padded(change, CROP_MARGIN)];
  const choices = [padded(picture, EDGE_PX), ...parts.flatMap((part) => intersection(part, picture) ?? [])];
  return choices.find((choice) => area(choice) <= limit) ?? picture;
}

/** The whole element and the track or card that it lies in, as far as those are small. */
function withContainer(change: Box, item: Item | undefined, { viewport }: Scene): Box {
  const fits = (box: Box) => area(box) <= MAX_CONTAINER_SHARE * area(viewport);
  const whole = item?.seenAfter ?? item?.seenBefore;
  const element = whole && fits(whole) ? union(change, whole) : change;
  const holder = lineage(item?.parent, 2).find(draws)?.seenAfter;
  const isTrack = holder && fits(holder) && contains(padded(holder, CROP_MARGIN), element);
  if (!item || item.holds.text) return element;
  if (isTrack) return union(element, holder);
  // One star means nothing without the others of its rating.
  const isRow = ({ seenAfter, children }: Item) =>
    !!seenAfter && children.length > 1 && fits(seenAfter) && seenAfter.height <= 1.5 * element.height;
  const row = isIcon(item) ? lineage(item.parent, 3).find(isRow)?.seenAfter : undefined;
  if (row) return union(element, row);
  // A bar of a chart made of elements means nothing without the other bars.
  const chart = lineage(item.parent, 3).findLast(
    ({ seenAfter }) => seenAfter && contains(seenAfter, element) && area(seenAfter) <= MAX_CHART_SHARE * area(viewport),
  );
  return item.change === 'resized' && chart?.seenAfter ? chart.seenAfter : element;
}
