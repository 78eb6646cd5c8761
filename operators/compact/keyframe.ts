import type { ObserveOptions } from '../../model/action.js';
import type { PageState } from '../../model/state.js';
import { quoted } from '../../model/text.js';
import { address, title } from '../wording/node.js';
import { positionWords } from '../wording/position.js';
import { filtered } from './look/filters.js';
import { costOf, joined, lineCost, type Passage, passage } from './passage.js';
import { reachable, type Scene } from './scene.js';
import { dialogLines, tabLines } from './status.js';
import { amountOf } from './view/gap.js';
import { cutToFit } from './view/line.js';
import { topPart } from './view/part.js';
import { printView } from './view/view.js';
import { wholeCost } from './view/whole-cost.js';

const MAX_TITLE_CHARS = 200;

/** A keyframe in its parts. `content` can be asked to hold the lines of given refs, wherever they are. */
export interface KeyframeParts {
  /** The lines after the page's own. */
  opening: Passage;
  content(keep?: ReadonlySet<string>): Passage;
  closing: Passage;
}

export function keyframeParts(
  scene: Scene,
  budget: number,
  detail?: ObserveOptions['detail'],
  cutsLists = false,
): KeyframeParts {
  const { state, tree, inView } = scene;
  const opening = passage(...tabLines(state), ...dialogLines(state));
  const roots = reachable(scene);
  const closing = passage(...blockedLines(scene, roots[0] !== state.tree), ...cursorLines(scene));
  const isBrief = detail !== 'full' && Number.isFinite(budget);
  const tops =
    detail === 'min'
      ? filtered(roots, { detail }).map((root) => topPart(root, undefined, undefined, isBrief))
      : roots.map((root) => topPart(root, tree, undefined, isBrief));
  const left = budget - lineCost(pageLine(state, budget)) - costOf(opening) - costOf(closing);
  const content = (keep?: ReadonlySet<string>): Passage => {
    const view = printView(tops, {
      budget: left,
      inView,
      keep,
      cutsLists,
      holder: state.tree,
      style: { full: detail === 'full' },
    });
    const isBlank = !state.tree.children || (view.lines.length === 0 && detail !== 'min');
    return isBlank ? passage('(no text or controls)') : view;
  };
  return { opening, content, closing };
}

/** The page as a whole: where we are, and as much of it as fits. */
export function keyframe(scene: Scene, budget: number, detail?: ObserveOptions['detail']): Passage {
  const { opening, content, closing } = keyframeParts(scene, budget, detail);
  return joined([passage(pageLine(scene.state, budget)), opening, content(), closing]);
}

/** The tokens of the page's whole text, with no budget. */
export function fullViewCost(state: PageState): number {
  return costOf(passage(pageLine(state, Number.POSITIVE_INFINITY))) + wholeCost(topPart(state.tree));
}

/** On the origin of `base`, the address is only its path. */
export function pageLine({ url, title, scroll, viewport }: PageState, budget: number, base?: string): string {
  const position = positionWords(scroll, viewport);
  const write = (limit = MAX_TITLE_CHARS): string => {
    const name = title && `${quoted(title, Math.min(limit, MAX_TITLE_CHARS))} `;
    const where = url.length > limit && limit < MAX_TITLE_CHARS ? quoted(url, limit) : address(url, base);
    return `page ${name}${where}${position && ` (${position})`}`;
  };
  return cutToFit(write, Math.max(title.length, url.length), Math.max(30, budget / 3));
}

function blockedLines({ state }: Scene, isLeftOut: boolean): string[] {
  if (!state.modal) return [];
  return [
    isLeftOut
      ? `the page behind is blocked … ${amountOf([state.tree])} in ${state.tree.ref}`
      : 'the page is blocked by an overlay',
  ];
}

function cursorLines({ state, tree, inView }: Scene): string[] {
  const focused = tree.get(state.focused_ref);
  return [
    ...(focused && focused !== state.tree
      ? [`focus on ${focused.control && inView.has(focused.ref) ? focused.ref : title(focused, 30, true)}`]
      : []),
    ...(state.selection?.text ? [`selected text ${quoted(state.selection.text, 60)}`] : []),
  ];
}
