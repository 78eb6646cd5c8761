import { ANNOUNCED, MUTATED, NO_NEWS } from '../causes/channel.js';
import { showsMoment } from '../read/age.js';
import type { Significance } from '../work.js';

const LIVE_REGION = '[aria-live], [role=status], [role=alert], [role=log]';
const MAX_ANNOUNCED_MUTATIONS = 10;

/** What one task's mutations say of whether that task is worth waiting for. */
export function significanceOf(mutations: readonly MutationRecord[]): Significance {
  if (mutations.every(({ target }) => showsMoment(target))) return NO_NEWS;
  const regions = mutations.length > MAX_ANNOUNCED_MUTATIONS ? [null] : mutations.map(liveRegionOf);
  // Measuring lays the page out, so it comes last.
  return regions.every((it) => it !== null) && regions.every(isForReadersOnly) ? ANNOUNCED : MUTATED;
}

/** The one that it writes in, or adds to the page. */
function liveRegionOf({ type, target, addedNodes, removedNodes }: MutationRecord): Element | null {
  if (type === 'attributes') return null;
  const added = addedNodes.length === 1 && removedNodes.length === 0 ? addedNodes[0] : undefined;
  const element = [added, target, target.parentElement].find((node) => node instanceof Element);
  return element?.closest(LIVE_REGION) ?? null;
}

/** The usual recipe: one pixel, out of the flow, and cutting off the rest. */
function isForReadersOnly(region: Element): boolean {
  const { width, height, position, overflowX } = getComputedStyle(region);
  return width === '1px' && height === '1px' && position === 'absolute' && overflowX === 'hidden';
}
