import { map, type Observable, of } from 'rxjs';
import type { Component } from '../../imaging/components.js';
import { asksForKeyframe, isScopedLook } from '../../model/action.js';
import { isMidBatch, leavesBaseline } from '../../model/batch.js';
import type { DomDiff } from '../../model/diff.js';
import { area, type Box, contains, padded } from '../../model/geometry.js';
import { oneForOne, type StageOperator } from '../../model/pacing.js';
import type { PixelDiff } from '../../model/pixels.js';
import { firstRule, type Rules } from '../../model/rules.js';
import { isSameDocument, type Snapshot } from '../../model/state.js';
import { stageOf, type Transition } from '../../model/transition.js';
import { changesIn, type Frames, framesOf } from '../visual/frames.js';
import { CROP_MARGIN, percent, type Refinement, refinePixels, startsAfresh } from '../visual/stage.js';
import { OUTLINE_PX, wasReadBeforeDrawn } from './compare.js';
import { boundsOfFinding, checkItems, dominantPictures, leftoverFinding, requestedPictures } from './findings.js';
import { type Item, lineage } from './item.js';
import { type Explained, findLeftovers } from './leftovers.js';
import { labelOf, reasonsFor, regionOf } from './regions.js';
import { type Scene, sceneOf } from './scene.js';

const MAX_KEPT_SCREENS = 12;
const MIN_SHIFT_PX = 8;

/** A recorder without a tree has no boxes for text, and does not say when a modal opens. Leftovers are put down to these. */
export const ROUGH_LAYOUT_RULES: Rules<[Scene, DomDiff]> = {
  'the page moved, and the recording has no boxes for text': ({ scrolled, items }) =>
    scrolled || items.some(({ change }) => change === 'moved'),
  'the text reports a change that the recording has no box for': (_, { changes }) =>
    changes.some(({ type }) => /^(text|modal|url)_/.test(type)),
};

/**
 * Keeps, of the changed regions, those that the text does not explain, and names the element that each belongs to. A
 * page that loads again is compared with its last screen, and one whose modal closes with the screen before it opened.
 * A keyframe gets regions for its pictures when they are most of it. Needs `dom-diff` and `connected-components`.
 *
 * Steps come out in order, and synchronously unless an image has to be decoded. Each subscription remembers for itself.
 */
export function align(): StageOperator<'diff' | 'pixels', never> {
  return oneForOne(refinePixels('align', alignSteps));
}

function alignSteps(): Refinement {
  let hasShownPage = false;
  /** The last screen of each address, and of each modal on it. The latest comes last. */
  let screens: Snapshot[] = [];
  return (transition, pixels) => {
    const diff = stageOf(transition, 'diff', 'align');
    const { before, after, action, batch } = transition;
    const isFirstLook = batch ? batch.opens : !hasShownPage && action.type === 'observe';
    hasShownPage ||= !isScopedLook(action);
    const others = screens.filter((it) => it.state.url !== before.state.url || !hasSameModal(it, before));
    screens = [...others, before].slice(-MAX_KEPT_SCREENS);
    const older = screens.filter((it) => hasSameModal(it, after) && !it.state.rough_layout);

    if (!after.image || isMidBatch(transition) || (action.options?.rows && !batch)) return of(pixels);
    if (isFirstLook || leavesBaseline(transition) || asksForKeyframe(action))
      return of(withPictures(transition, pixels));
    if (startsAfresh(transition)) {
      const visit = older.findLast(({ state }) => state.url === after.state.url);
      return compareWithVisit(transition, pixels, visit);
    }
    if (!before.image || pixels.regions.length === 0) return of(pixels);
    if (hasSameModal(before, after))
      return framesOf(transition, before.image, after.image).pipe(
        map((it) => explainStep(transition, diff, pixels, it)),
      );
    const uncovered = before.state.modal && older.findLast(({ state }) => isSameDocument(state, after.state));
    if (!uncovered?.image) return of(explainStep(transition, diff, pixels, undefined));
    const sinceThen = { ...transition, before: uncovered };
    const why = 'a modal closed, so only elements are compared';
    return framesOf(sinceThen, uncovered.image, after.image).pipe(
      map((frames) => explain(sceneOf(sinceThen), pixels, frames, why).pixels),
    );
  };
}

function hasSameModal(a: Snapshot, b: Snapshot): boolean {
  return String(a.state.modal?.refs) === String(b.state.modal?.refs);
}

function withPictures(transition: Transition, pixels: PixelDiff): PixelDiff {
  const scene = sceneOf({ ...transition, before: transition.after }, []);
  const findings = leavesBaseline(transition) ? requestedPictures(scene) : dominantPictures(scene, () => true);
  return { ...pixels, regions: findings.map((finding) => regionOf(finding, scene)) };
}

/** Adds what differs from the last `visit` to the pictures that the new page gets in any case. */
function compareWithVisit(transition: Transition, diffed: PixelDiff, visit?: Snapshot): Observable<PixelDiff> {
  const fresh = withPictures(transition, diffed);
  const { state, image } = transition.after;
  if (!visit?.image || !image) return of(fresh);
  // These say what happened while the page loaded, and not how it differs from the last time.
  const layout = state.layout.map(({ born: _born, restyled: _restyled, became: _became, ...entry }) => entry);
  const sinceThen = { ...transition, before: visit, after: { image, state: { ...state, layout } } };
  return framesOf(sinceThen, visit.image, image).pipe(
    map((frames) => {
      const { skipped: _skipped, ...compared } = fresh;
      const why = 'the page loaded again, so only elements are compared';
      const { pixels, leftovers } = explain(sceneOf(sinceThen), compared, frames, why);
      const isSent = new Set(fresh.regions.map(({ element_ref }) => element_ref));
      const hasMore = state.scroll.height > state.viewport.height || state.scroll.width > state.viewport.width;
      const isWhole = !hasMore && !layout.some(({ scroll }) => scroll) && leftovers?.length === 0 && !pixels.unchecked;
      const others = pixels.regions.filter(({ element_ref }) => !element_ref || !isSent.has(element_ref));
      return {
        ...pixels,
        regions: [...fresh.regions, ...others],
        ...(isWhole && { compared_with_visit: true as const }),
      };
    }),
  );
}

function explainStep(transition: Transition, diff: DomDiff, diffed: PixelDiff, frames: Frames | undefined): PixelDiff {
  const scene = sceneOf(transition, diff.touched);
  const assumption = transition.after.state.rough_layout && firstRule(ROUGH_LAYOUT_RULES, scene, diff);
  const mayHaveBackdrop = assumption && diffed.raw_changed_pct > 50;
  const changed = diffed.regions.map(({ bbox }) => bbox);
  const { pixels, leftovers = [] } = explain(scene, diffed, mayHaveBackdrop ? undefined : frames, assumption, changed);
  const isSilent = pixels.regions.length === 0 && diff.changes.every(({ type }) => type === 'focus_changed');
  return {
    ...pixels,
    ...(assumption && { assumed_pct: shareOf(leftovers, scene, diffed) }),
    ...(isSilent && hasShifted(scene) && { shifted: true as const }),
  };
}

/** With an `assumption`, the pixels that no element accounts for are put down to it, and are not told. */
function explain(
  scene: Scene,
  diffed: PixelDiff,
  frames: Frames | undefined,
  assumption: string | undefined,
  changed: Box[] = frames ? changesIn(frames).map(({ box }) => box) : [],
): { pixels: PixelDiff; leftovers?: Component[] } {
  if (frames && changed.length > 0 && wasReadBeforeDrawn(scene, frames)) {
    const rule = 'the page was read before the browser had drawn it';
    const reasons = reasonsFor(changed, [{ rule, boxes: changed }]);
    return { pixels: { ...withPictures(scene.transition, diffed), changed_pct: 0, reasons } };
  }
  const verdicts = [...checkItems(scene, changed, frames)];
  const ofItems = verdicts.flatMap(([, { finding }]) => finding ?? []);
  // Small differences in a picture may have been forgiven, and must not be found again.
  const pictures = verdicts.flatMap(([{ entry, seen }]) => (entry.picture && seen.after) || []);
  const checked = [...ofItems.map((finding) => padded(boundsOfFinding(finding), 2)), ...pictures];
  const { leftovers, explained } =
    frames && changed.length > 0
      ? findLeftovers(scene, changed, checked, frames)
      : { leftovers: [], explained: [{ rule: 'a backdrop came or went', boxes: changed }] };
  const all = [...ofItems, ...(assumption ? [] : leftovers.map((part) => leftoverFinding(part, scene)))];
  // An edit's new styles are told in words. Only what a picture shows can add to that.
  const isRestyled = scene.transition.between.events.some(({ type }) => type === 'restyled');
  const found = all.filter(
    ({ item, kind }) => !isRestyled || (item?.mayHaveNewContent && item.isPicture && !item.isIcon && kind !== 'moved'),
  );
  const pictured = found.filter(({ words }) => !words).map(boundsOfFinding);
  const unexplained = found.filter(
    (it) => !it.words || !pictured.some((box) => contains(padded(box, CROP_MARGIN), boundsOfFinding(it))),
  );
  const told = new Set(ofItems.map(({ item }) => item));
  const entered = dominantPictures(scene, (item) => item.change === 'entered' && !told.has(item) && !scene.reloaded);
  const accounted: Explained[] = [
    ...verdicts.flatMap(([item, { cause }]) =>
      cause ? { rule: cause, item, boxes: item.boxes.map((box) => padded(box, OUTLINE_PX)) } : [],
    ),
    ...explained.filter(({ item }: Explained) => !item || !told.has(item)),
    ...(assumption ? [{ rule: assumption, boxes: leftovers.map(({ box }) => box) }] : []),
  ];
  const unchecked = verdicts.flatMap(([item, { unchecked: why }]) => (why ? { why, label: labelOf(item) } : []));
  const parts = unexplained.flatMap((finding) => finding.parts);
  const pixels = {
    ...diffed,
    regions: [...unexplained, ...entered].map((finding) => regionOf(finding, scene)),
    changed_pct: shareOf(parts, scene, diffed),
    reasons: reasonsFor(changed, accounted),
    ...(unchecked.length > 0 && { unchecked }),
  };
  return { pixels, leftovers };
}

function shareOf(parts: Component[], { viewport }: Scene, { raw_changed_pct }: PixelDiff): number {
  const count = parts.reduce((sum, part) => sum + part.pixels, 0);
  return Math.min(raw_changed_pct, percent(count, area(viewport)));
}

function hasShifted({ items, scrolled, transition }: Scene): boolean {
  if (scrolled || transition.between.noise.some(({ kind }) => kind === 'content')) return false;
  const hasMoved = (item: Item) => Math.hypot(item.shift.x, item.shift.y) >= MIN_SHIFT_PX;
  const followsPointer = (item: Item) =>
    lineage(item, 3).some((outer) => outer.change !== 'still' && outer.hoverOrFocusChanged);
  return items.some((item) => item.isText && !item.noisy && hasMoved(item) && !followsPointer(item));
}
