import type { Action } from '../../model/action.js';
import { type Point, shifted } from '../../model/geometry.js';
import { quoted } from '../../model/text.js';
import { described } from '../../operators/wording/node.js';
import { ifAnswered } from '../../sources/browser/deadline.js';
import type { FrameProbe } from '../../sources/browser/frame-probe.js';
import { eachProbe } from '../../sources/browser/tab-reading.js';
import type { Aim, Obstacle } from '../../sources/probe/protocol.js';
import { findByRef } from './by-ref.js';
import { type ActionContext, ActionFailure, codeOf, type Found } from './context.js';
import { modifierBits, modifiersIn } from './key-names.js';
import { holding } from './keyboard.js';
import { findTarget } from './targets.js';

export const DEFAULT_SCROLL = 600;
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** For a button to be enabled by the `change` of a field. */
const ENABLE_MS = 1000;
const FRAME_MS = 2000;

type Purpose = 'press' | 'hover';

interface Press {
  button?: 'left' | 'right' | 'middle';
  held?: string[];
  clicks?: number;
}

/** The element is there, but the pointer cannot get to it. */
export class Unreachable extends ActionFailure {}

export async function click(context: ActionContext, action: Action, clicks = 1): Promise<void> {
  const how = { button: action.button ?? 'left', held: await modifiersIn(context, action.key), clicks };
  const { point, found } = await place(context, action, 'press');
  if (!found) await watchClick(context);
  await pressAt(context, point, found, how);
}

/** Aiming at a target does this by itself. */
export async function watchClick({ tab }: ActionContext): Promise<void> {
  await eachProbe(tab, (probe) => probe.call('watchClick'));
}

/** A click that is part of another action. */
export async function clickOn(context: ActionContext, found: Found): Promise<void> {
  await pressAt(context, await aim(context, found, 'press'), found, {});
}

async function pressAt(context: ActionContext, point: Point, found: Found | undefined, how: Press): Promise<void> {
  const presses: { stoppedBy?: Obstacle }[] = [];
  const told = context.source.messages$.subscribe(({ message }) => message.type === 'pressed' && presses.push(message));
  try {
    await holding(context, how.held ?? [], async () => {
      // A menu may choose the item that it has last drawn as hovered, and a row may be drawn again under the pointer.
      const events = [mouse(context, 'mouseMoved', point, { held: how.held })];
      if (found)
        await context.waitFor(
          'the page to handle the click',
          Promise.all([...events, ifAnswered(FRAME_MS, found.probe.call('hovered'))]),
        );
      for (let clicks = 1; clicks <= (how.clicks ?? 1); clicks++)
        for (const type of ['mousePressed', 'mouseReleased'] as const)
          events.push(mouse(context, type, point, { ...how, clicks }));
      return context.waitFor('the page to handle the click', Promise.all(events));
    });
    // `Input.dispatchMouseEvent` can resolve before `Runtime.bindingCalled` arrives. A round trip flushes it.
    if (found && presses.length === 0) await ifAnswered(FRAME_MS, found.probe.call('flush'));
  } finally {
    told.unsubscribe();
  }
  const obstacle = presses.at(-1)?.stoppedBy;
  if (found && obstacle) throw covered(found, obstacle);
}

/** Waits for what the action has set going so far, and says whether it is over. It is, if the page has gone. */
export async function settled({ probe }: Found, maxMs: number, which: 'brief' | 'all' = 'brief'): Promise<boolean> {
  return (await ifAnswered(maxMs + FRAME_MS, probe.call('settled', maxMs, which))) ?? true;
}

export async function hover(context: ActionContext, action: Action): Promise<void> {
  await mouse(context, 'mouseMoved', (await place(context, action, 'hover')).point);
}

export async function scroll(context: ActionContext, action: Action): Promise<void> {
  const amount = action.amount ?? DEFAULT_SCROLL;
  const by = action.horizontal ? { x: amount, y: 0 } : { x: 0, y: amount };
  const { main } = context.tab;
  if (action.target == null && action.point == null && (await main?.call('scroll', null, by))) return;
  const found = action.target == null ? undefined : await findTarget(context, action.target);
  if (found) context.aimAt(found);
  const inner =
    found &&
    [...context.tab.probes.values()].find(
      ({ owner }) =>
        owner?.probe === found.probe && context.query.nodeAt(found.probe.addressOf(owner.id)) === found.node,
    );
  if (await (inner ? inner.call('scroll', null, by) : found?.probe.call('scroll', found.id, by))) return;
  const { width = 0, height = 0 } = context.query.latest?.viewport ?? {};
  const point = found ? await aim(context, found, 'hover') : (action.point ?? { x: width / 2, y: height / 2 });
  await mouse(context, 'mouseMoved', point);
  await context.tab.cdp.session.send('Input.dispatchMouseEvent', {
    type: 'mouseWheel',
    ...point,
    deltaX: by.x,
    deltaY: by.y,
  });
  // The wheel is acknowledged before the page has moved.
  await nextFrame(main);
}

export async function place(
  context: ActionContext,
  { target, point }: Action,
  purpose: Purpose,
): Promise<{ point: Point; found?: Found }> {
  if (target == null) {
    const { x, y } = point as Point;
    const { width = 0, height = 0 } = context.query.latest?.viewport ?? {};
    if (x < 0 || y < 0 || x >= width || y >= height)
      throw new ActionFailure(`${x},${y} is outside the ${width}x${height} viewport`);
    return { point: { x, y } };
  }
  const found = await findTarget(context, target);
  context.aimAt(found);
  return { found, point: await aim(context, found, purpose) };
}

async function aim(context: ActionContext, found: Found, purpose: Purpose): Promise<Point> {
  // Found by its name or a selector, it need not be as the agent last saw it.
  const wasInDoubt = typeof context.query.lookUp(found.node.ref) === 'string';
  let aimed = await pointAt(context, found, purpose);
  if (aimed.scrolled) {
    // Scrolling can make a list reuse the element, and the browser routes input by the last frame that it drew.
    await nextFrame(context.tab.main);
    await found.probe.call('flush');
    context.feed.tree(context.tab);
    const now = context.query.nodeAt(found.probe.addressOf(found.id));
    const isAsFound = now?.ref === found.node.ref && now.name === found.node.name;
    if (now && !(wasInDoubt && isAsFound)) findByRef(context, found.node.ref);
    aimed = await pointAt(context, found, purpose);
  }
  if (context.target?.ref === found.node.ref) context.target.box = aimed.box;
  return aimed.point;
}

/** Finds a point in the element's own frame, and carries it up through the frames around it. */
export async function pointAt(
  context: ActionContext,
  found: Found,
  purpose: Purpose,
): Promise<Extract<Aim, { status: 'ready' }> & { inFrame: Point }> {
  let aimed = ready(found, await context.waitFor(`the place of ${described(found.node)}`, aimInFrame(found, purpose)));
  const inFrame = aimed.point;
  for (let { owner } = found.probe; owner; { owner } = owner.probe) {
    const outer = ready(found, await owner.probe.call('aimThrough', owner.id, aimed.point));
    const offset = { x: outer.point.x - aimed.point.x, y: outer.point.y - aimed.point.y };
    aimed = { ...outer, box: shifted(aimed.box, offset), scrolled: aimed.scrolled || outer.scrolled };
  }
  if (found.probe !== context.tab.main && !found.probe.owner)
    throw new ActionFailure(`${described(found.node)} is in a frame that is not shown`);
  return { ...aimed, inFrame };
}

/** A person's press takes the focus off a field. The button may be waiting for that, or be under the field's suggestions. */
async function aimInFrame(found: Found, purpose: Purpose): Promise<Aim> {
  const { probe, id, words } = found;
  const aimed = await probe.call('aim', id, purpose, words);
  const mayClear = aimed.status === 'disabled' || (aimed.status === 'covered' && aimed.by.isList);
  if (!mayClear || !(await probe.call('leaveField'))) return aimed;
  await settled(found, ENABLE_MS, 'all');
  const again = await probe.call('aim', id, purpose, words);
  if (again.status !== 'ready') await probe.call('returnToField');
  return again;
}

function ready(found: Found, aimed: Aim): Extract<Aim, { status: 'ready' }> {
  if (aimed.status === 'ready') return aimed;
  if (aimed.status === 'covered') throw covered(found, aimed.by);
  const why = { gone: 'no longer on the page', hidden: 'not visible', disabled: 'disabled' }[aimed.status];
  throw new Unreachable(`${described(found.node)} is ${why}`, codeOf(aimed));
}

function covered({ node }: Found, { tag, text }: Obstacle): ActionFailure {
  return new Unreachable(`${described(node)} is covered by ${text ? quoted(text, 100) : `an element ${quoted(tag)}`}`);
}

export function nextFrame(probe: FrameProbe | undefined): Promise<unknown> {
  return ifAnswered(FRAME_MS, probe?.call('nextFrame') ?? Promise.resolve());
}

function mouse(
  context: ActionContext,
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
  { x, y }: Point,
  { button = 'left', held = [], clicks = 0 }: Press = {},
): Promise<void> {
  return context.tab.cdp.session.send('Input.dispatchMouseEvent', {
    type,
    x,
    y,
    button: type === 'mouseMoved' ? 'none' : button,
    clickCount: clicks,
    buttons: type === 'mousePressed' ? BUTTON_BITS[button] : 0,
    modifiers: modifierBits(held),
  });
}
