import { isMidBatch } from '../../model/batch.js';
import type { Observation } from '../../model/observation.js';
import type { Routing } from '../../model/pixels.js';
import { type PageElement, type PageState, toPageElement } from '../../model/state.js';
import { clipped } from '../../model/text.js';
import { countTokens } from '../../model/tokens.js';
import { fullViewCost } from './keyframe.js';
import type { Passage } from './passage.js';
import type { Evidence, Rendering } from './rendering.js';

const FALLBACKS = { text_only: 'none', crop_with_context: 'crop', full_screenshot: 'full_screenshot' } as const;
const MAX_SUMMARY_CHARS = 120;

/** What is left of the confidence when work is still pending, and when the pixels were not checked. */
const WHILE_PENDING = 0.7;
const WITHOUT_PIXELS = 0.6;

const rounded = (value: number): number => Math.round(value * 100) / 100;

export function toObservation(evidence: Evidence, rendering: Rendering, base: number): Observation {
  const { step, result, pixels, diff, routing } = rendering.kind === 'scoped' ? withoutChanges(evidence) : evidence;
  const { state } = evidence.after;
  const { recall, changes = [] } = rendering;
  const text = rendering.text.lines.join('\n');
  const tokens = countTokens(text) + routing.images.reduce((sum, image) => sum + image.tokens, 0);
  // Any tool may keep silent within a batch, so that is counted as no saving.
  const baseline = isMidBatch(evidence) ? 0 : fullViewCost(state) + routing.screenshot_tokens;
  const paths = routing.images.map(({ path }) => path);
  return {
    step,
    kind: rendering.kind === 'keyframe' ? 'keyframe' : 'delta',
    base,
    action: evidence.action,
    action_result: result.ok ? 'success' : 'failed',
    ...(result.code && { error_code: result.code }),
    ...(evidence.batch && { batch: evidence.batch }),
    summary: summaryOf(rendering),
    llm_observation: text,
    ...(recall && { standalone_observation: recall.standalone.lines.join('\n'), relies_on: recall.reliesOn }),
    page: { url: state.url, title: state.title, viewport: state.viewport, scroll: state.scroll },
    changed: [...diff.changes, ...changes, ...unpictured(routing)],
    interactive: controlsIn(rendering.text, state),
    patch: diff.patch,
    route: routing.route,
    fallback: FALLBACKS[routing.route],
    route_reason: routing.reason,
    confidence: confidenceOf(evidence, routing, rendering),
    images: routing.images,
    crop_paths: routing.route === 'crop_with_context' ? paths : [],
    full_screenshot_path: routing.route === 'full_screenshot' ? (paths[0] ?? null) : null,
    visual_regions: routing.regions,
    visual_changed_pct: pixels?.changed_pct ?? 0,
    visual_raw_changed_pct: pixels?.raw_changed_pct ?? 0,
    visual_ssim_score: pixels?.ssim_score ?? null,
    visual_phash_distance: pixels?.phash_distance ?? null,
    tokens_estimate: tokens,
    baseline_tokens_estimate: baseline,
    reduction_pct: baseline && rounded(100 * (1 - tokens / baseline)),
  };
}

/** With no image and no change in the tree, a program would take these for nothing. */
function unpictured({ regions }: Evidence['routing']): Observation['changed'] {
  return regions.flatMap(({ kind, blank, words, element_ref }) => {
    const detail = words ?? (blank && kind !== 'shown' && `${kind}, now ${blank}`);
    return detail ? { type: 'visual_changed', detail, ref: element_ref ?? undefined } : [];
  });
}

/** A scoped look leaves what changed to the next step, which would otherwise tell it twice. */
function withoutChanges(evidence: Evidence): Evidence {
  return {
    ...evidence,
    pixels: undefined,
    diff: { changes: [], touched: [], patch: { root: evidence.before.state.tree.ref, entries: [] } },
    routing: { ...evidence.routing, accounted: 1 },
  };
}

export function controlsIn({ named }: Passage, { layout }: PageState): PageElement[] {
  const controls = [...new Map(named.filter(({ control }) => control).map((node) => [node.ref, node])).values()];
  if (controls.length === 0) return [];
  // The words of a label carry their field's ref, and stand in only for a field that is not drawn.
  const byPreference = [...layout.filter(({ tag }) => tag !== '#text'), ...layout.filter(({ tag }) => tag === '#text')];
  const boxes = new Map(byPreference.toReversed().map(({ ref, box }) => [ref, box]));
  return controls.map((node) => toPageElement(node, boxes.get(node.ref)));
}

function summaryOf({ kind, text: { lines } }: Rendering): string {
  const pageLine = kind === 'keyframe' ? lines.findIndex((line) => line.startsWith('page ')) : -1;
  const outer = (pageLine < 0 ? lines : lines.slice(0, pageLine + 1)).filter((line) => !line.startsWith(' '));
  return clipped(outer.slice(0, 8).join('; '), MAX_SUMMARY_CHARS);
}

/** What is only counted is still accounted for, so it costs half as much confidence as what is missing. */
function confidenceOf({ between, pixels, after }: Evidence, { accounted }: Routing, { kind, text }: Rendering): number {
  const printedShare = text.lines.length / Math.max(1, text.lines.length + text.missed);
  const isChecked = kind === 'scoped' || Boolean(pixels?.checked ?? after.image);
  const pixelShare = isChecked ? accounted : WITHOUT_PIXELS;
  return rounded(pixelShare * ((1 + printedShare) / 2) * (between.pending.length > 0 ? WHILE_PENDING : 1));
}
