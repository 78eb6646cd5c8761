import type { Box } from '../../../model/geometry.js';
import { firstHit } from '../act/hit.js';
import { focusedElement, tagOf } from '../flat-tree.js';
import type { ElementRecord, SemanticNode } from '../mirror/element-record.js';
import { nodeIdOfText } from '../mirror/lines.js';
import type { Surveyed } from '../protocol.js';
import { boxOf, type ClipChain, clipped, forgetBoxes, windowOf } from '../read/reach.js';
import { contentBoxOf, enclosingNodeId, toBox } from './layout.js';
import { overlaps } from './sweep.js';

type Tree = ReadonlyMap<string, SemanticNode>;

const range = new Range();
const EVERYWHERE = new DOMRect(-1e8, -1e8, 2e8, 2e8);
let caretCover: Animation | undefined;

/** Where each rendered element and text stands. Unlike a layout it can reach beyond the viewport, and keeps no state. */
export function survey(
  records: Iterable<ElementRecord>,
  tree: Tree,
  beyondViewport: boolean,
  withSpots: boolean,
): Surveyed[] {
  forgetBoxes();
  const found: Surveyed[] = [];
  const add = (box: DOMRect, chain: ClipChain, what: Omit<Surveyed, 'box'>): void => {
    const view = beyondViewport ? clipped(EVERYWHERE, chain) : windowOf(chain);
    if (box.width > 0 && box.height > 0 && overlaps(box, view)) found.push({ ...what, box: toBox(partIn(view, box)) });
  };
  for (const record of records) {
    const { reading, element } = record;
    if (!reading) continue;
    if (record.shown)
      add(boxOf(element), reading.clip, { ...describe(record, tree), ...(withSpots && spotOf(record)) });
    for (const part of reading.look.textShown ? record.parts : []) {
      if (!(part instanceof Text) || !/\S/.test(part.data)) continue;
      range.selectNodeContents(part);
      const own = nodeIdOfText.get(part);
      const node = own !== undefined && tree.has(own) ? own : enclosingNodeId(record, tree);
      add(range.getBoundingClientRect(), reading.inherited.flowClip, { tag: '#text', node });
    }
  }
  return found;
}

function describe(record: ElementRecord, tree: Tree): Omit<Surveyed, 'box'> {
  const tag = tagOf(record.element);
  if (record.reading?.look.fields?.role === 'iframe')
    return { tag, node: record.id, frame_box: toBox(contentBoxOf(record.element)) };
  if (record.nodeId === record.id && tree.has(record.id)) return { tag, node: record.id };
  const [only, second] = record.nodes;
  return { tag, near: only && !second ? only.id : enclosingNodeId(record, tree) };
}

function spotOf({ element, nodeId }: ElementRecord): Pick<Surveyed, 'spot'> {
  const hit = nodeId === undefined ? null : firstHit({ element }, 'press');
  return hit ? { spot: hit instanceof Element ? 'covered' : hit } : {};
}

function partIn(view: DOMRect, box: DOMRect): DOMRect {
  const left = Math.max(box.left, view.left);
  const top = Math.max(box.top, view.top);
  return new DOMRect(left, top, Math.min(box.right, view.right) - left, Math.min(box.bottom, view.bottom) - top);
}

export function reveal(element: Element): Box {
  // Chromium's own method: it centres the element, clear of sticky headers, and only if some of it is out of view.
  (element as Element & { scrollIntoViewIfNeeded(): void }).scrollIntoViewIfNeeded();
  return toBox(element.getBoundingClientRect());
}

/** A blinking caret would make two pictures of one page differ. An animation hides it and leaves the DOM alone. */
export function hideCaret(hidden: boolean): void {
  caretCover?.cancel();
  caretCover = hidden ? focusedElement()?.animate({ caretColor: 'transparent' }, { fill: 'forwards' }) : undefined;
}
