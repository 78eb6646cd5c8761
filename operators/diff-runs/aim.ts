// What a recorded action was aimed at.
import type { ActionResult } from '../../model/action.js';
import type { Box, Point } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';
import { refIn } from '../../model/ref.js';
import type { PageState } from '../../model/state.js';
import type { Transition } from '../../model/transition.js';
import type { TreeNode } from '../../model/tree.js';
import { title } from '../wording/node.js';
import { fits, type Locator, Locators } from './locator.js';
import type { Scrub } from './page.js';

export interface Aim {
  /** For a node of the tree. */
  locator?: Locator;
  isControl?: boolean;
  /** Among the lines of the page before the step, if it was there already. */
  index?: number;
  /** Its locator fits other nodes of its own page too. */
  hasTwins?: boolean;
  /** For a node that came and went between two states: all that is known of it. */
  title?: string;
  /** For a point, or an element that is not in the tree: what was there. */
  spot?: Spot;
}

export interface Spot {
  point: Point;
  tag: string;
  box: Box;
}

export function aimsOf(
  { action, result, after }: Transition,
  before: PageState,
  noisyRefs: ReadonlySet<string>,
  scrub: Scrub,
): { target?: Aim; to?: Aim; focus?: Aim } {
  const aimAt = (place: string | Point | null | undefined, known?: ActionResult['target']): Aim | undefined => {
    if (place == null) return undefined;
    if (typeof place !== 'string') return { spot: spotAt(before, place) };
    const ref = known?.ref ?? refIn(place);
    // It may have come after the last step had ended.
    for (const { tree } of [before, after.state]) {
      const locators = new Locators(tree, noisyRefs, scrub);
      const [node, another] = locators.nodes.filter((it) => (ref ? it.ref === ref : it.name === place));
      if (node && !another) return aimAtNode(node, known?.name, locators, tree === before.tree);
    }
    if (known && known.role !== 'element' && known.role !== 'page')
      return { title: title({ ...known, name: scrub(known.name) }, Infinity, false) };
    const entry = ref ? before.layout.find((it) => it.ref === ref) : undefined;
    return { spot: entry && spotAt(before, centreOf(entry.clip ?? entry.box)) };
  };
  const focus = action.type === 'press' && action.target == null ? aimAt(before.focused_ref) : undefined;
  return { target: aimAt(action.target ?? action.point, result.target), to: aimAt(action.to), focus };
}

/** `name` is the one that it had when it was acted on. */
function aimAtNode(node: TreeNode, name: string | undefined, locators: Locators, wasThere: boolean): Aim {
  const isAsItWas = name === undefined || name === (node.name ?? '');
  const locator = { ...locators.of(node), ...(!isAsItWas && { title: locators.titleOf({ ...node, name }) }) };
  const isTwin = (it: TreeNode): boolean =>
    it !== node &&
    it.name === (name || node.name) &&
    it.role === node.role &&
    fits(locator, locators.of(it), Object.is);
  const index = wasThere && isAsItWas ? locators.nodes.indexOf(node) : undefined;
  return { locator, index, isControl: node.control, hasTwins: locators.nodes.some(isTwin) };
}

/** The smallest thing on screen at a point. */
export function spotAt({ layout }: PageState, point: Point): Spot | undefined {
  const holds = ({ box, clip = box }: LayoutEntry): boolean =>
    point.x >= clip.x && point.x <= clip.x + clip.width && point.y >= clip.y && point.y <= clip.y + clip.height;
  const area = ({ box }: LayoutEntry): number => box.width * box.height;
  const [entry] = layout
    .filter(holds)
    .reverse()
    .sort((a, b) => area(a) - area(b));
  return entry && { point, tag: entry.tag, box: entry.box };
}

function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}
