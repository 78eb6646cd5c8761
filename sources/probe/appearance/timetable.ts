// In a calendar's day or week, only where an event lies says when it is.
import type { ElementRecord, SemanticNode } from '../mirror/element-record.js';
import { wordsOf } from '../mirror/lines.js';
import { boxOf } from '../read/reach.js';
import { minutesOf, timeWords } from './clock.js';

const MIN_TIMES = 4;
const MAX_TIMES = 100;
const MAX_NODES = 2000;
/** Borders and gaps put an event's edge this far from its line. */
const SLACK_PX = 4;
const STATES_TIME = /\d:\d\d|\d\s?[ap]m\b/i;

/** Rows of one height, each labelled at its top with the time at which it starts. */
interface Ruler {
  top: number;
  bottom: number;
  start: number;
  rowHeight: number;
  minutesPerPx: number;
  twelveHour: boolean;
}

/** The node, with the times of the events in it if it holds a ruler of hours. */
export function withTimes(node: SemanticNode): SemanticNode {
  if (node.times < MIN_TIMES || node.times > MAX_TIMES || node.weight > MAX_NODES) return node;
  const ruler = rulerOf(labelsIn(node), node.owner);
  return ruler ? timed(node, ruler, node.owner) : node;
}

function labelsIn(node: SemanticNode): SemanticNode[] {
  if (node.times === 0) return [];
  return node.children.length === 0 ? [node] : node.children.flatMap(labelsIn);
}

function textBoxOf({ texts, owner }: SemanticNode): { box: DOMRect; element: Element } {
  const text = texts?.find(({ data }) => /\S/.test(data));
  const range = new Range();
  range.selectNodeContents(text ?? owner.element);
  return { box: range.getBoundingClientRect(), element: text?.parentElement ?? owner.element };
}

function rulerOf(all: SemanticNode[], holder: ElementRecord): Ruler | undefined {
  const labels = all.filter(({ owner }) => placedPart(owner, holder)?.size !== 1);
  const minutes = labels.map(({ fields }) => minutesOf(fields.name) ?? 0);
  const [start = 0, second = 0] = minutes;
  const step = second - start;
  if (labels.length < MIN_TIMES || step <= 0 || minutes.some((time, at) => time !== start + at * step))
    return undefined;
  const boxes = labels.map(textBoxOf);
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (!first || !last) return undefined;
  const rowHeight = (last.box.top - first.box.top) / (boxes.length - 1);
  if (rowHeight < 2 * SLACK_PX || boxes.some(({ box }, at) => Math.abs(box.top - first.box.top - at * rowHeight) > 2))
    return undefined;
  const top = rowTopOf(first.element, rowHeight, holder.element);
  // A label at the foot of its row may as well mean the line below it.
  if (top === undefined || first.box.top + first.box.height / 2 > top + 0.6 * rowHeight) return undefined;
  const twelveHour = /[ap]/i.test(labels[0]?.fields.name ?? '');
  return { top, bottom: top + labels.length * rowHeight, start, rowHeight, minutesPerPx: step / rowHeight, twelveHour };
}

/** A row is as high as the labels are apart, or half that where only every other row has one. */
function rowTopOf(label: Element, rowHeight: number, holder: Element): number | undefined {
  let top: number | undefined;
  for (let at: Element | null = label; at && at !== holder; at = at.parentElement) {
    const box = boxOf(at);
    if (Math.abs(box.height - rowHeight) <= 2 || (at.localName === 'tr' && box.height < rowHeight)) top = box.top;
  }
  return top;
}

/** The nearest element at or around this one, within the holder, that is placed by position. */
function placedPart(from: ElementRecord, holder: ElementRecord): ElementRecord | undefined {
  for (let at: ElementRecord | undefined = from; at && at !== holder; at = at.parent)
    if (at.reading?.position === 'absolute') return at;
  return undefined;
}

function timed(node: SemanticNode, ruler: Ruler, holder: ElementRecord): SemanticNode {
  const event = placedPart(node.owner, holder);
  if (event && liesAlong(event.element, ruler)) {
    const words = wordsOf([node]);
    // A form that has opened over the hours is no event.
    const isEvent = words && !STATES_TIME.test(words) && node.controls <= 1 && event.nodes.length <= 1;
    const place = isEvent && spanOf(boxOf(event.element), ruler);
    return place ? { ...node, fields: { ...node.fields, place } } : node;
  }
  const children = node.children.map((child) => timed(child, ruler, holder));
  return children.every((child, at) => child === node.children[at]) ? node : { ...node, children };
}

/** It is placed within something that is as long as the ruler, and so moves with it. */
function liesAlong(element: Element, { top, bottom, rowHeight }: Ruler): boolean {
  const track = element instanceof HTMLElement ? element.offsetParent : null;
  if (!track || boxOf(element).height > bottom - top - SLACK_PX) return false;
  const start = boxOf(track).top - track.scrollTop;
  // A layer of events may have no height of its own.
  return Math.abs(start - top) <= rowHeight && track.scrollHeight <= bottom - top + 2 * rowHeight;
}

function spanOf(box: DOMRect, { top, bottom, start, minutesPerPx, twelveHour }: Ruler): string | undefined {
  if (box.top < top - SLACK_PX || box.bottom > bottom + SLACK_PX) return undefined;
  const [from = 0, to = 0] = [box.top, box.bottom].map((y) => {
    const minutes = start + (y - top) * minutesPerPx;
    const nearest = (step: number): number => Math.round(minutes / step) * step;
    const isClose = (step: number): boolean =>
      Math.abs(nearest(step) - minutes) <= Math.min(7, SLACK_PX * minutesPerPx);
    return Math.max(0, nearest([30, 15].find(isClose) ?? 5));
  });
  return to > from ? `level with ${timeWords(from, twelveHour)} to ${timeWords(to, twelveHour)}` : undefined;
}
