import { area, type Box, contains, intersection } from '../../model/geometry.js';
import type { ChangedRegion } from '../../model/pixels.js';
import { isTextRef } from '../../model/ref.js';
import { quoted } from '../../model/text.js';
import { descendants } from '../../model/tree.js';
import { percent, plainRegion } from '../visual/regions.js';
import { ownWords } from '../wording/appearance.js';
import { boundsOfFinding, type Finding } from './candidates.js';
import { areScattered, contextOf } from './context.js';
import { boxesOf, type Item, isPicture, isText, lineage } from './item.js';
import type { Scene } from './scene.js';

const MAX_NAME_CHARS = 40;
const MAX_CONTROL_TO_PART = 12;

/** A finding as regions that name its element. Nearly always there is one. */
export function regionsOf(finding: Finding, scene: Scene): ChangedRegion[] {
  const { item, parts } = finding;
  const changes = parts.map(({ box }) => box);
  if (!areScattered(changes, item, scene)) return [regionOf(finding, scene, 1)];
  return parts.map((part) => regionOf({ ...finding, parts: [part] }, scene, parts.length));
}

function regionOf(finding: Finding, scene: Scene, crops: number): ChangedRegion {
  const { item, kind, parts } = finding;
  const bbox = boundsOfFinding(finding);
  const element = item && isText(item) ? item.parent : item;
  const mayHoldWords = !item || item.entry.picture || isText(item) || kind === 'changed';
  const context = contextOf(bbox, item, scene, crops);
  const isPartial = item?.seenAfter && isPicture(item) && !contains(context, item.seenAfter);
  const region = {
    ...plainRegion(bbox, kind, scene.viewport),
    context,
    reason: finding.worded ?? finding.rule,
    ...(finding.worded && { words: ownWords(item?.after?.became ?? '') }),
    ...(isPartial && { partial: true as const }),
    ...(mayHoldWords && kind !== 'shown' && kind !== 'vanished' && { unread: parts.map(({ box }) => box) }),
  };
  if (!element) return { ...region, caption: `pixels ${kind} at ${bbox.x},${bbox.y}` };
  const { ref, role, name } = identify(element);
  return {
    ...region,
    element_ref: ref,
    element_role: role ?? element.entry.tag,
    element_name: name,
    overlap_pct: overlap(bbox, element),
    caption: [
      labelOf(kind === 'resized' ? element : namedWhole(element)),
      kind !== 'shown' && verbFor(kind, element),
      kind === 'resized' && fillOfTrack(element),
    ]
      .filter(Boolean)
      .join(' '),
  };
}

function verbFor(kind: string, { after }: Item): string {
  return kind === 'restyled' && after?.became ? ownWords(after.became) : kind;
}

/** The agent knows a button, and not the nameless icon that is most of it. */
function namedWhole(part: Item): Item {
  if (part.node || isPicture(part)) return part;
  const control = lineage(part.parent, 3).find(({ node }) => node?.control);
  return control && area(control.entry.box) <= MAX_CONTROL_TO_PART * area(part.entry.box) ? control : part;
}

/** `e5 canvas "Sales"`, ready to print. */
export function labelOf(item: Item): string {
  const { ref, role, name } = identify(item);
  const kind = role ?? (isText(item) ? 'text' : quoted(item.entry.tag, MAX_NAME_CHARS));
  return [ref, kind, name && quoted(name, MAX_NAME_CHARS)].filter(Boolean).join(' ');
}

function identify(element: Item): { ref?: string; role?: string; name?: string } {
  const { node, entry } = element;
  // Refs of plain text are never printed.
  const ref = entry.ref && isTextRef(entry.ref) ? undefined : entry.ref;
  const isAnonymous = !node || node.role === 'group' || node.role === 'text';
  return { ref, role: isAnonymous ? undefined : node.role, name: node?.name || firstWords(element) };
}

function firstWords(element: Item): string | undefined {
  if (element.node) return [...descendants(element.node)].find(({ name }) => name)?.name;
  for (const child of element.children) {
    const words = child.holds.text ? firstWords(child) : undefined;
    if (words) return words;
  }
  return undefined;
}

/** `20% → 70% wide`, for a bar that runs along a track. */
function fillOfTrack(bar: Item): string | undefined {
  const track = lineage(bar.parent, 2).find(({ entry }) => entry.filled);
  if (!bar.before || !bar.after || track?.change === 'resized' || !track) return undefined;
  const { width, height } = track.entry.box;
  if (bar.before.box.height !== bar.after.box.height || height > 1.5 * bar.after.box.height) return undefined;
  const [from, to] = [bar.before, bar.after].map(({ box }) => Math.round((100 * box.width) / width));
  return `${from}% → ${to}%`;
}

function overlap(bbox: Box, element: Item): number {
  const shared = boxesOf(element).map((box) => area(intersection(box, bbox) ?? { width: 0, height: 0 }));
  return percent(Math.max(0, ...shared), area(bbox));
}
