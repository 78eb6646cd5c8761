// Why an element may look different without that being news to the agent.
import { areNear } from '../../imaging/components.js';
import { area, contains, padded } from '../../model/geometry.js';
import type { Rules } from '../../model/rules.js';
import {
  boxesOf,
  hoverOrFocusChanged,
  type Item,
  isInBothStates,
  isWidget,
  lineage,
  movedInParent,
  wasRepainted,
  wasReplaced,
  wasRestyled,
} from './item.js';
import { tagName } from './pairing.js';
import type { Scene } from './scene.js';

/** How many levels of wrappers a style rule is taken to reach across. */
const MAX_WRAPPER_LEVELS = 4;
/** An icon this close to a message belongs to it. */
const MAX_GAP_PX = 10;
/** A tab's underline or a swatch's ring stays this close around its control. */
const MAX_MARK_DISTANCE_PX = 6;
const MIN_BACKDROP_SHARE = 0.8;
const MAX_DECORATION_PX = 32;
const MAX_ROW_HEIGHT_PX = 72;
const CARET_KEYS = /^(Control\+|Meta\+)?(Arrow\w+|Home|End|PageUp|PageDown)$/i;

/** What the agent is told, or did itself, that accounts for a change in how an item looks. */
export const CAUSE_RULES: Rules<[Item, Scene]> = {
  'it changes by itself': (item) => item.noisy,
  // Headers gain shadows, contents lists move their mark and drawn scroll bars slide, all to say what the text says.
  'it changed as the agent scrolled': (_, { scrolled, transition }) => scrolled && transition.action.type === 'scroll',
  "it is a modal's backdrop": isBackdrop,
  'the text reports it': (item) => item.reported,
  'it wraps what the text reports': (item, { viewport }) => item.holds.report && isWidget(item, viewport),
  'it is a pane that changed its size around what the text reports': (item) =>
    item.change === 'resized' && item.holds.report && item.holds.text && !wasRepainted(item),
  'it came or went as a part of what the text reports': (item) =>
    lineage(item).some((outer) => !isInBothStates(outer) && outer.holds.report),
  'it lies in what the text reports': (item, scene) => widgetsAround(item, scene).some((outer) => outer.reported),
  'it takes its style from a wrapper of what the text reports': (item, scene) =>
    !wasRestyled(item) && widgetsAround(item, scene).some((outer) => outer.holds.report && wasRestyled(outer)),
  'it marks a control whose state the text reports': marksReportedState,
  'it is in the row of a control whose state the text reports': (item, scene) =>
    (!wasRestyled(item) || item.holds.text) &&
    scene.items.some((control) => control.changedState && inRowOf(item, control, scene)),
  'it came or went beside what the text reports': accompaniesReport,
  'a script restyled it for hover or focus': (item, scene) =>
    item.after?.restyled === 'pointer' &&
    mayBeHoverStyle(item, scene) &&
    lineage(item, MAX_WRAPPER_LEVELS).some((outer) => hasHoverOrFocus(outer, scene)),
  'it gained or lost hover or focus': (item, scene) =>
    hoverOrFocusChanged(item) && !/^(html|body|main)$/.test(tagName(item.entry)) && mayBeHoverStyle(item, scene),
  'it lies in what gained or lost hover or focus': liesInHovered,
  "it is a large editor's focus ring": ringsEditor,
  'it follows the caret that a key moved': followsCaret,
  'its style follows its place in a list': followsItsPlaceInList,
};

export function isBackdrop(item: Item, { modalToggled, viewport }: Scene): boolean {
  return modalToggled && boxesOf(item).some((box) => area(box) >= MIN_BACKDROP_SHARE * area(viewport));
}

function widgetsAround(item: Item, { viewport }: Scene): Item[] {
  return lineage(item).filter((outer) => isInBothStates(outer) && isWidget(outer, viewport));
}

/** A tick, a tab's underline, a swatch's ring, a photograph in its label. */
function marksReportedState(item: Item, { items }: Scene): boolean {
  const marks = (control: Item) =>
    boxesOf(item).some((box) => boxesOf(control).some((around) => contains(padded(around, MAX_MARK_DISTANCE_PX), box)));
  const label = lineage(item, MAX_WRAPPER_LEVELS).find(({ entry }) => tagName(entry) === 'label');
  const isLabelled = (control: Item) => !!label && lineage(control, MAX_WRAPPER_LEVELS).includes(label);
  return items.some((control) => control.changedState && (marks(control) || isLabelled(control)));
}

/** It came or went with reported content, beside it or in its place: an icon, a divider, a placeholder. */
function accompaniesReport(item: Item, { items, viewport }: Scene): boolean {
  const { width, height } = item.entry.box;
  if (isInBothStates(item) || (item.after && Math.min(width, height) > MAX_DECORATION_PX)) return false;
  const isContent = (other: Item) => other.reported && (other.children.length === 0 || isWidget(other, viewport));
  return items.some((other) => isContent(other) && isAdjacent(item, other));
}

function mayBeHoverStyle(item: Item, { viewport }: Scene): boolean {
  if (wasReplaced(item) || wasRestyled(item)) return false;
  const isLocal = isWidget(item, viewport);
  // A class on a wrapper may be what restyled it, unless that class is there for a change that the text reports.
  const wrappers = lineage(item.parent, isLocal ? MAX_WRAPPER_LEVELS : undefined);
  return !wrappers.some((outer) => wasRestyled(outer) && !(isLocal && outer.holds.report));
}

function liesInHovered(item: Item, scene: Scene): boolean {
  if (hoverOrFocusChanged(item) || !mayBeHoverStyle(item, scene)) return false;
  const isHost = (outer: Item) => hoverOrFocusChanged(outer) && isWidget(outer, scene.viewport) && liesIn(item, outer);
  return lineage(item.parent).some(
    (outer, level) => isHost(outer) && (level < MAX_WRAPPER_LEVELS || !!outer.node?.control),
  );
}

/** A large editor's focus ring is a class that its script sets. A small field's may be an error, and is still shown. */
function ringsEditor(item: Item, { viewport }: Scene): boolean {
  const holdsEditor = ({ node, children }: Item): boolean =>
    node?.role === 'textbox' || (children.length === 1 && children.every(holdsEditor));
  return item.holds.focusBefore !== item.holds.focusAfter && !isWidget(item, viewport) && holdsEditor(item);
}

/** An editor draws its caret, and marks that line, that word elsewhere and that place on its scroll bar. */
export function followsCaret(item: Item, { transition: { action } }: Scene): boolean {
  const editor = lineage(item.parent).find(({ node }) => node?.caret_line !== undefined);
  const key = action.key ?? '';
  // What Shift selects, only the picture may show.
  if (!editor || item.holds.text || !/^(press|type)$/.test(action.type) || /Shift\+/i.test(key)) return false;
  return editor.reported || CARET_KEYS.test(key);
}

function hasHoverOrFocus(item: Item, { viewport }: Scene): boolean {
  return isWidget(item, viewport) && (hoverOrFocusChanged(item) || !!item.entry.hovered || item.holds.focusAfter);
}

/** Stripes and the borders between rows depend on how many siblings come first. */
function followsItsPlaceInList(item: Item): boolean {
  const near = lineage(item, MAX_WRAPPER_LEVELS);
  if (!isInBothStates(item) || near.some(wasRestyled) || (wasReplaced(item) && !item.holds.text)) return false;
  return near.some((row) => {
    const others = row.parent?.children.filter((other) => other !== row && tagName(other.entry) === tagName(row.entry));
    if (!row.holds.text || !others?.length) return false;
    return movedInParent(row) || others.some((other) => other.holds.report && !isInBothStates(other));
  });
}

function inRowOf(item: Item, control: Item, { viewport }: Scene): boolean {
  const tallest = Math.max(MAX_ROW_HEIGHT_PX, 2 * control.entry.box.height);
  const rows = lineage(control).filter((row) => row.entry.box.height <= tallest && isWidget(row, viewport));
  return lineage(item).some((outer) => rows.includes(outer) && liesIn(item, outer));
}

function liesIn(item: Item, outer: Item): boolean {
  return boxesOf(item).every((box) => boxesOf(outer).some((around) => contains(padded(around, MAX_GAP_PX), box)));
}

function isAdjacent(item: Item, other: Item): boolean {
  return boxesOf(item).some((box) => boxesOf(other).some((beside) => areNear(box, beside, MAX_GAP_PX)));
}
