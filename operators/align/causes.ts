// Why an element may look different without that being news to the agent.
import { areNear } from '../../imaging/components.js';
import { area, contains, padded } from '../../model/geometry.js';
import {
  boxesOf,
  changedAttention,
  type Item,
  isInBothStates,
  isWidget,
  lineage,
  movedInParent,
  wasReplaced,
  wasRestyled,
} from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';

/** How many levels of wrappers a style rule is taken to reach across. */
const REACH = 4;
/** An icon this close to a message belongs to it. */
const ADJACENT = 10;
/** A tab's underline or a swatch's ring stays this close around its control. */
const MARK = 6;
const BACKDROP_SHARE = 0.8;
const LARGEST_TRIMMING = 32;
const TALLEST_ROW = 72;

/** Whether something that the agent is told, or did itself, accounts for a change in how an item looks. */
export function hasKnownCause(item: Item, scene: Scene): boolean {
  return (
    item.noisy ||
    followsScrolling(scene) ||
    isBackdrop(item, scene) ||
    isPartOfReport(item, scene) ||
    showsReportedState(item, scene) ||
    accompaniesReport(item, scene) ||
    followsAttention(item, scene) ||
    ringsEditor(item, scene) ||
    followsItsPlaceInList(item)
  );
}

/** Headers gain shadows, contents lists move their mark and drawn scroll bars slide, all to say what the text says. */
function followsScrolling({ scrolled, transition }: Scene): boolean {
  return scrolled && transition.action.type === 'scroll';
}

export function isBackdrop(item: Item, { veiled, viewport }: Scene): boolean {
  return veiled && boxesOf(item).some((box) => area(box) >= BACKDROP_SHARE * area(viewport));
}

/** It is reported, wraps what is, lies in what is, or takes its style from a wrapper of what is. */
function isPartOfReport(item: Item, { viewport }: Scene): boolean {
  if (item.reported || (item.holds.report && isWidget(item, viewport))) return true;
  return lineage(item).some((outer) => {
    if (!isInBothStates(outer)) return outer.holds.report;
    if (!isWidget(outer, viewport)) return false;
    return outer.reported || (outer.holds.report && wasRestyled(outer) && !wasRestyled(item));
  });
}

/** It is the styling of a control that was checked or selected: its label, its row, its tick. */
function showsReportedState(item: Item, scene: Scene): boolean {
  const isOwnMark = wasRestyled(item) && !item.holds.text;
  const marks = (control: Item) =>
    boxesOf(item).some((box) => boxesOf(control).some((around) => contains(padded(around, MARK), box)));
  return scene.items.some(
    (control) => control.changedState && (marks(control) || (!isOwnMark && inRowOf(item, control, scene))),
  );
}

/** It came or went with reported content, beside it or in its place: an icon, a divider, a placeholder. */
function accompaniesReport(item: Item, { items, viewport }: Scene): boolean {
  const { width, height } = item.entry.box;
  if (isInBothStates(item) || (item.after && Math.min(width, height) > LARGEST_TRIMMING)) return false;
  const isContent = (other: Item) => other.reported && (other.children.length === 0 || isWidget(other, viewport));
  return items.some((other) => isContent(other) && isAdjacent(item, other));
}

function followsAttention(item: Item, scene: Scene): boolean {
  if (wasReplaced(item) || wasRestyled(item)) return false;
  const isLocal = isWidget(item, scene.viewport);
  // A class on a wrapper may be what restyled it, unless that class is there for a change that the text reports.
  const wrappers = lineage(item.parent, isLocal ? REACH : undefined);
  if (wrappers.some((outer) => wasRestyled(outer) && !(isLocal && outer.holds.report))) return false;
  if (item.after?.restyled === 'pointer' && lineage(item, REACH).some((outer) => hasAttention(outer, scene)))
    return true;
  if (changedAttention(item)) return isLocal || !/^(html|body|main)$/.test(tagName(item.entry));
  const isHost = (outer: Item) => changedAttention(outer) && isWidget(outer, scene.viewport) && liesIn(item, outer);
  return lineage(item.parent).some((outer, level) => isHost(outer) && (level < REACH || !!outer.node?.control));
}

/** A large editor's focus ring is a class that its script sets. A small field's may be an error, and is still shown. */
function ringsEditor(item: Item, { viewport }: Scene): boolean {
  const holdsEditor = ({ node, children }: Item): boolean =>
    node?.role === 'textbox' || (children.length === 1 && children.every(holdsEditor));
  return item.holds.focusBefore !== item.holds.focusAfter && !isWidget(item, viewport) && holdsEditor(item);
}

function hasAttention(item: Item, { viewport }: Scene): boolean {
  return isWidget(item, viewport) && (changedAttention(item) || !!item.entry.hovered || item.holds.focusAfter);
}

/** Stripes and the borders between rows depend on how many siblings come first. */
function followsItsPlaceInList(item: Item): boolean {
  const near = lineage(item, REACH);
  if (!isInBothStates(item) || near.some(wasRestyled) || (wasReplaced(item) && !item.holds.text)) return false;
  return near.some((row) => {
    const others = row.parent?.children.filter((other) => other !== row && tagName(other.entry) === tagName(row.entry));
    if (!row.holds.text || !others?.length) return false;
    return movedInParent(row) || others.some((other) => other.holds.report && !isInBothStates(other));
  });
}

function inRowOf(item: Item, control: Item, { viewport }: Scene): boolean {
  const tallest = Math.max(TALLEST_ROW, 2 * control.entry.box.height);
  const rows = lineage(control).filter((row) => row.entry.box.height <= tallest && isWidget(row, viewport));
  return lineage(item).some((outer) => rows.includes(outer) && liesIn(item, outer));
}

function liesIn(item: Item, outer: Item): boolean {
  return boxesOf(item).every((box) => boxesOf(outer).some((around) => contains(padded(around, ADJACENT), box)));
}

function isAdjacent(item: Item, other: Item): boolean {
  return boxesOf(item).some((box) => boxesOf(other).some((beside) => areNear(box, beside, ADJACENT)));
}
