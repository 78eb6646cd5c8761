// The record of which rules accounted for each changed region.
import { area, type Box, intersection } from '../../model/geometry.js';
import type { RegionReasons } from '../../model/pixels.js';
import { labelOf } from './describe.js';
import type { Item } from './item.js';

/** Every step keeps this record, so it is bounded: these are the largest regions. */
const MAX_REGIONS = 50;

/** Pixels that a rule accounts for. */
export interface Explained {
  rule: string;
  item?: Item;
  boxes: readonly Box[];
}

/** For each changed region, the rules that account for some of it. An item counts under its first rule there. */
export function reasonsFor(changed: readonly Box[], explained: readonly Explained[]): RegionReasons[] {
  const largest = new Set(changed.toSorted((a, b) => area(b) - area(a)).slice(0, MAX_REGIONS));
  return changed.map((bbox) => (largest.has(bbox) ? { bbox, rules: rulesAt(bbox, explained) } : { bbox }));
}

function rulesAt(region: Box, explained: readonly Explained[]): RegionReasons['rules'] {
  const rules = new Map<string, { rule: string; element?: string; count: number }>();
  const counted = new Set<Item | undefined>();
  for (const { rule, item, boxes } of explained) {
    if ((item && counted.has(item)) || !boxes.some((box) => intersection(box, region))) continue;
    counted.add(item);
    const known = rules.get(rule);
    if (known) known.count++;
    else rules.set(rule, { rule, ...(item && { element: labelOf(item) }), count: 1 });
  }
  return [...rules.values()];
}
