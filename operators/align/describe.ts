import { area, type Box, intersection } from '../../model/geometry.js';
import type { ChangedRegion } from '../../model/pixels.js';
import { quoted } from '../../model/text.js';
import { descendants } from '../../model/tree.js';
import { percent, plainRegion } from '../visual/regions.js';
import { contextOf } from './context.js';
import { boxesOf, type Item, isText, lineage } from './item.js';
import type { Scene } from './scene.js';
import { boundsOfFinding, type Finding } from './suspects.js';

const LONGEST_NAME = 40;

/** A finding as a region that names its element. */
export function describe(finding: Finding, scene: Scene): ChangedRegion {
  const { item, kind, parts } = finding;
  const bbox = boundsOfFinding(finding);
  const element = item && isText(item) ? item.parent : item;
  const mayHoldWords = !item || item.entry.picture || isText(item) || kind === 'changed';
  const region = {
    ...plainRegion(bbox, kind, scene.viewport),
    context: contextOf(bbox, item, scene),
    ...(mayHoldWords && kind !== 'shown' && kind !== 'vanished' && { unread: parts.map(({ box }) => box) }),
  };
  if (!element) return { ...region, caption: `pixels ${kind} at ${bbox.x},${bbox.y}` };
  const { ref, role, name } = identify(element);
  const what = [ref, role ?? quoted(element.entry.tag, LONGEST_NAME), name && quoted(name, LONGEST_NAME)];
  return {
    ...region,
    element_ref: ref,
    element_role: role ?? element.entry.tag,
    element_name: name,
    overlap_pct: overlap(bbox, element),
    caption: [...what, kind !== 'shown' && kind, kind === 'resized' && fillOfTrack(element)].filter(Boolean).join(' '),
  };
}

function identify(element: Item): { ref?: string; role?: string; name?: string } {
  const { node, entry } = element;
  // Refs of plain text are never printed.
  const ref = entry.ref?.startsWith('t') ? undefined : entry.ref;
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
  if (!bar.before || !bar.after || track?.fate === 'resized' || !track) return undefined;
  const { width, height } = track.entry.box;
  if (bar.before.box.height !== bar.after.box.height || height > 1.5 * bar.after.box.height) return undefined;
  const [from, to] = [bar.before, bar.after].map(({ box }) => Math.round((100 * box.width) / width));
  return `${from}% → ${to}%`;
}

function overlap(bbox: Box, element: Item): number {
  const shared = boxesOf(element).map((box) => area(intersection(box, bbox) ?? { width: 0, height: 0 }));
  return percent(Math.max(0, ...shared), area(bbox));
}
