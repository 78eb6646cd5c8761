// What a recorded action was aimed at.
import type { Box, Point } from '../../model/geometry.js';
import type { LayoutEntry } from '../../model/layout.js';
import { refIn } from '../../model/ref.js';
import type { PageState } from '../../model/state.js';
import type { Transition } from '../../model/transition.js';
import type { TreeNode } from '../../model/tree.js';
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
  const aimAt = (place: string | Point | null | undefined, known?: { ref: string; name: string }): Aim | undefined => {
    if (place == null) return undefined;
    if (typeof place !== 'string') return { spot: spotAt(before, place) };
    const ref = known?.ref ?? refIn(place);
    // It may have come, or got its name, after the last step had ended.
    for (const state of [before, after.state]) {
      const locators = new Locators(state.tree, noisyRefs, scrub);
      const [node, another] = locators.nodes.filter((it) => (ref ? it.ref === ref : it.name === place));
      if (!node || another || (known && known.name !== (node.name ?? '') && state === before)) continue;
      const index = state === before ? locators.nodes.indexOf(node) : undefined;
      return { ...described(known ? { ...node, name: known.name } : node, node, locators), index };
    }
    const entry = ref ? before.layout.find((it) => it.ref === ref) : undefined;
    if (result.target && known && result.target.role !== 'element' && result.target.role !== 'page')
      return described({ ...result.target, control: true });
    return { spot: entry && spotAt(before, centreOf(entry.clip ?? entry.box)) };
  };
  const described = (named: TreeNode, node?: TreeNode, locators = new Locators(before.tree, noisyRefs, scrub)): Aim => {
    const title = locators.titleOf(named);
    if (!node)
      return {
        locator: { title, record: '', places: [], records: [], between: ['', ''], peers: { titles: [], position: 0 } },
        hasTwins: true,
      };
    const locator = { ...locators.of(node), title };
    const isTwin = (it: TreeNode): boolean =>
      it !== node && it.name === node.name && it.role === node.role && fits(locator, locators.of(it), Object.is);
    return { locator, isControl: node.control, hasTwins: locators.nodes.some(isTwin) };
  };
  const focus = action.type === 'press' && action.target == null ? aimAt(before.focused_ref) : undefined;
  return { target: aimAt(action.target ?? action.point, result.target), to: aimAt(action.to), focus };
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
