import type { ObserveOptions } from '../../model/action.js';
import type { PageState } from '../../model/state.js';
import { quoted } from '../../model/text.js';
import { address, title } from '../wording/node.js';
import { positionWords } from '../wording/position.js';
import { filtered } from './look/filters.js';
import { costOf, joined, type Passage, passage } from './passage.js';
import { reachable, type Scene } from './scene.js';
import { dialogLines, tabLines } from './status.js';
import { amountOf } from './view/gap.js';
import { cutToFit } from './view/line.js';
import { type Placeholder, topPart } from './view/part.js';
import { printView } from './view/view.js';
import { wholeCost } from './view/whole-cost.js';

const MAX_TITLE_CHARS = 200;

/** The page as a whole: where we are, and as much of it as fits. */
export function keyframe(
  scene: Scene,
  budget: number,
  detail?: ObserveOptions['detail'],
  placeholder?: Placeholder,
): Passage {
  const { state, tree, inView } = scene;
  const opening = passage(pageLine(state, budget), ...tabLines(state), ...dialogLines(state));
  const roots = reachable(scene);
  const closing = passage(...blockedLines(scene, roots[0] !== state.tree), ...cursorLines(scene));
  const isBrief = detail !== 'full' && Number.isFinite(budget);
  const tops =
    detail === 'min'
      ? filtered(roots, { detail }).map((root) => topPart(root, undefined, undefined, isBrief))
      : roots.map((root) => topPart(root, tree, placeholder, isBrief));
  const left = budget - costOf(opening) - costOf(closing);
  const content = printView(tops, { budget: left, inView, holder: state.tree, style: { full: detail === 'full' } });
  const isBlank = !state.tree.children || (content.lines.length === 0 && detail !== 'min');
  return joined([opening, isBlank ? passage('(no text or controls)') : content, closing]);
}

/** The tokens of the page's whole text, with no budget. */
export function fullViewCost(state: PageState): number {
  return costOf(passage(pageLine(state, Number.POSITIVE_INFINITY))) + wholeCost(topPart(state.tree));
}

export function pageLine({ url, title, scroll, viewport }: PageState, budget: number): string {
  const position = positionWords(scroll, viewport);
  const write = (limit = MAX_TITLE_CHARS): string => {
    const name = title && `${quoted(title, Math.min(limit, MAX_TITLE_CHARS))} `;
    const where = url.length > limit && limit < MAX_TITLE_CHARS ? quoted(url, limit) : address(url);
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

function cursorLines({ state, tree }: Scene): string[] {
  const focused = tree.get(state.focused_ref);
  return [
    ...(focused && focused !== state.tree ? [`focus on ${title(focused, 30, true)}`] : []),
    ...(state.selection?.text ? [`selected text ${quoted(state.selection.text, 60)}`] : []),
  ];
}
