import type { ActionResult } from '../../../model/action.js';
import type { Change } from '../../../model/diff.js';
import { isNewDocument } from '../../../model/document.js';
import type { VisualRegion } from '../../../model/pixels.js';
import type { PageState } from '../../../model/state.js';
import type { Mark, Side, ViewedObservation } from '../../../model/view.js';
import { type Line, linesAbout, parseLines, withNested } from './lines.js';
import { Places } from './places.js';

/** More boxes than this would only hide the page. */
const MAX_MARKS = 300;

const SIDES_OF = { added: ['after'], removed: ['before'], changed: ['before', 'after'] } as const;

/** The places on a step's screenshots that changed, were acted on, or are named, each with its lines. */
export function marksOf(
  states: Record<Side, PageState>,
  result: ActionResult,
  observation?: ViewedObservation,
): Mark[] {
  const places = { before: new Places(states.before), after: new Places(states.after) };
  const lines = parseLines(observation?.llm_observation ?? '');
  const { visual_regions: regions = [], changed = [], images = [] } = observation ?? {};
  // Everything on a new page is new, and boxes around all of it would say nothing.
  const isNewPage = isNewDocument(states.before, states.after);
  const marks = [
    ...targetMarks(result),
    ...regions.map((region) => regionMark(region, lines, images)),
    ...(isNewPage ? [] : changed.flatMap((change) => changeMarks(change, places, lines))),
    ...namedMarks(places.after, lines),
  ];
  return marks.slice(0, MAX_MARKS);
}

function targetMarks({ target }: ActionResult): Mark[] {
  if (!target?.box) return [];
  return [
    { kind: 'target', label: `acted on ${target.role} ${target.name}`, boxes: { before: target.box }, lines: [] },
  ];
}

function regionMark(region: VisualRegion, lines: Line[], images: { path: string }[]): Mark {
  const { bbox, kind, crop_path, element_ref, element_name, ocr_text } = region;
  const image = crop_path ? images.findIndex(({ path }) => path === crop_path) + 1 : 1;
  const speaksOfIt = ({ text, refs }: Line): boolean =>
    new RegExp(`^image ${image}\\b`).test(text) ||
    (element_ref != null && refs.includes(element_ref)) ||
    (Boolean(ocr_text) && text.startsWith('read from pixels'));
  return {
    kind: 'pixels',
    label: `${element_name || 'pixels'} ${kind}`,
    boxes: { before: bbox, after: bbox },
    lines: lines.filter(speaksOfIt).map(({ index }) => index),
  };
}

function changeMarks(change: Change, places: Record<Side, Places>, lines: Line[]): Mark[] {
  if (change.type === 'focus_changed' || change.type.startsWith('modal_')) return [];
  const kind = (['added', 'removed'] as const).find((word) => change.type.endsWith(`_${word}`)) ?? 'changed';
  const sides = SIDES_OF[kind];
  return (change.refs ?? (change.ref ? [change.ref] : [])).flatMap((ref) => {
    const boxes = Object.fromEntries(sides.map((side) => [side, places[side].boxOf(ref)]));
    if (!Object.values(boxes).some(Boolean)) return [];
    const nodes = sides.flatMap((side) => places[side].subtreeOf(ref));
    const about = linesAbout(nodes, lines, kind);
    // Many things that came or went together are only counted, on a line that names what holds them.
    const counted = lines.filter(({ refs }) => change.within !== undefined && refs.includes(change.within));
    return { kind, label: change.detail, boxes, lines: withNested(about.length > 0 ? about : counted, lines) };
  });
}

function namedMarks(places: Places, lines: Line[]): Mark[] {
  return lines.flatMap(({ index, refs, quotes }) =>
    (refs.length > 0 ? refs : quotes.flatMap((quote) => places.onlyRefSaying(quote) ?? [])).flatMap((ref) => {
      const box = places.boxOf(ref);
      return box ? { kind: 'named' as const, label: ref, boxes: { after: box }, lines: [index] } : [];
    }),
  );
}
