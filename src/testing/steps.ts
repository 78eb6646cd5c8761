import type { Action, ActionResult } from '../../model/action.js';
import { Between } from '../../model/happening.js';
import { Settings } from '../../model/settings.js';
import type { PageState, Snapshot } from '../../model/state.js';
import { FORMAT_VERSION, type StepTimes, type Transition } from '../../model/transition.js';
import { descendants, type NodeFields, type TreeNode } from '../../model/tree.js';

const VIEWPORT = { width: 1280, height: 720 };
const LINE_HEIGHT = 20;

/** A line of text, or an element. Give an element the same `ref` in two states to say that it is the same one. */
export type NodeSketch = string | (NodeFields & { ref: string; children?: NodeSketch[] });

/** A page with these nodes, one under the other. Those that fit are on screen. */
export function pageState(nodes: NodeSketch[] = [], fields: Partial<PageState> = {}): PageState {
  let texts = 0;
  const toNode = (sketch: NodeSketch): TreeNode => {
    if (typeof sketch === 'string') return { ref: `t${++texts}`, role: 'text', name: sketch };
    const { children, ...own } = sketch;
    return children?.length ? { ...own, children: children.map(toNode) } : own;
  };
  const tree = toNode({ ref: 'e0', role: 'page', children: nodes });
  const { viewport = VIEWPORT } = fields;
  const leaves = [...descendants(tree)].filter((node) => node !== tree && !node.children);
  const layout = leaves.slice(0, viewport.height / LINE_HEIGHT).map(({ ref, role }, line) => ({
    id: ref,
    tag: role === 'text' ? '#text' : 'div',
    ref,
    box: { x: 0, y: line * LINE_HEIGHT, width: viewport.width, height: LINE_HEIGHT },
  }));
  const scroll = { x: 0, y: 0, width: viewport.width, height: Math.max(viewport.height, leaves.length * LINE_HEIGHT) };
  return { url: 'https://example.test/', title: 'Example', tree, layout, viewport, scroll, ...fields };
}

export interface TransitionSketch {
  /** Default 1. */
  step?: number;
  /** Default a `wait`. */
  action?: Action;
  result?: Partial<ActionResult>;
  /** Default an empty page. */
  before?: PageState | Snapshot;
  /** Default `before`. */
  after?: PageState | Snapshot;
  between?: Partial<Between>;
  settings?: Partial<Settings>;
  times?: StepTimes;
}

/** A step as it leaves a source. With no images its pixels are unchecked, and the default chain is synchronous. */
export function transition(sketch: TransitionSketch = {}): Transition {
  const { step = 1, action = { type: 'wait' }, result, before = pageState(), after = before, times } = sketch;
  return {
    format_version: FORMAT_VERSION,
    step,
    action,
    result: resultOf(result),
    before: snapshotOf(before),
    after: snapshotOf(after),
    between: Between.parse(sketch.between ?? {}),
    settings: Settings.parse(sketch.settings ?? {}),
    ...(times && { times }),
  };
}

export function resultOf(fields: Partial<ActionResult> = {}): ActionResult {
  return { ok: !fields.error, message: fields.error ?? 'done', ...fields };
}

export function snapshotOf(page: PageState | Snapshot): Snapshot {
  return 'tree' in page ? { state: page as PageState } : (page as Snapshot);
}
