// Pictures that the agent needs although they did not change.
import { area, type Box, union } from '../../model/geometry.js';
import { firstRule, type Rules } from '../../model/rules.js';
import type { Finding } from './candidates.js';
import { type Item, isPicture, isText, lineage } from './item.js';
import type { Scene } from './scene.js';
import { isHidden } from './stacking.js';

/** A screen is mostly picture when pictures cover this share of it, or the lesser share and nearly all that is drawn. */
const MIN_SHARE_WITH_TEXT = 0.4;
const MIN_SHARE_WITHOUT_TEXT = 0.15;
const MIN_SHARE_OF_CONTENT = 0.9;

/** From the areas of the pictures, the text and the viewport. */
export const DOMINANCE_RULES: Rules<[pictures: number, text: number, screen: number]> = {
  'new pictures cover much of the screen': (pictures, _, screen) => pictures / screen >= MIN_SHARE_WITH_TEXT,
  'new pictures are nearly all that the screen shows': (pictures, text, screen) =>
    pictures / screen >= MIN_SHARE_WITHOUT_TEXT && pictures >= MIN_SHARE_OF_CONTENT * (pictures + text),
};

function shown(items: Item[], rule: string): Finding[] {
  return items.flatMap((item) =>
    item.seenAfter ? { item, kind: 'shown', rule, parts: [{ box: item.seenAfter, pixels: area(item.seenAfter) }] } : [],
  );
}

/** An upper bound that layers lying on each other do not inflate. */
function coveredArea(items: Item[]): number {
  const boxes = items.flatMap<Box>(({ seenAfter }) => seenAfter ?? []);
  const distinct = new Map(boxes.map((box) => [JSON.stringify(box), area(box)]));
  const sum = [...distinct.values()].reduce((total, next) => total + next, 0);
  return boxes.length === 0 ? 0 : Math.min(sum, area(boxes.reduce(union)));
}

/** Those of the pictures that `isNew` picks, if they are what the screen mostly holds. */
export function dominantPictures(scene: Scene, isNew: (item: Item) => boolean): Finding[] {
  const { items, viewport } = scene;
  // A drawing has a `place` when the text lists all its shapes.
  const pictures = items.filter(
    (item) => isPicture(item) && isNew(item) && !item.node?.place && !isHidden(item, scene, 'after'),
  );
  const rule = firstRule(DOMINANCE_RULES, coveredArea(pictures), coveredArea(items.filter(isText)), area(viewport));
  return rule ? shown(pictures, rule) : [];
}

/** The pictures that a look's selector matched, or that are all there is in what it matched. */
export function requestedPictures({ items, transition }: Scene): Finding[] {
  const scope = new Set(transition.result.scope);
  const isAskedFor = (item: Item) =>
    lineage(item).some((outer) => scope.has(outer.entry.ref ?? '') && (outer === item || !outer.holds.text));
  return shown(
    items.filter((item) => item.entry.picture && isAskedFor(item)),
    'the look asked for this picture',
  );
}
