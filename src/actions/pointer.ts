import type { Action } from '../../model/action.js';
import { type Point, shifted } from '../../model/geometry.js';
import { quoted } from '../../model/text.js';
import { described } from '../../operators/wording/node.js';
import { within } from '../../sources/browser/deadline.js';
import type { FrameProbe } from '../../sources/browser/frame-probe.js';
import type { Aim, Obstacle } from '../../sources/probe/protocol.js';
import { findByRef } from './by-ref.js';
import { type ActionContext, ActionFailure, codeOf, type Found } from './context.js';
import { findTarget } from './targets.js';

export const DEFAULT_SCROLL = 600;
const DRAG_MOVES = 8;
const FRAME_MS = 2000;

type Purpose = 'press' | 'hover';

export async function click(context: ActionContext, action: Action, clicks = 1): Promise<void> {
  const { point, found } = await place(context, action, 'press');
  const presses: { stoppedBy?: Obstacle }[] = [];
  const told = context.source.messages$.subscribe(({ message }) => message.type === 'pressed' && presses.push(message));
  try {
    const events = [mouse(context, 'mouseMoved', point)];
    for (let count = 1; count <= clicks; count++)
      events.push(mouse(context, 'mousePressed', point, count), mouse(context, 'mouseReleased', point, count));
    await Promise.all(events);
    // The browser can acknowledge a press before the probe's word on it has come. A call is answered after that word.
    if (found && presses.length === 0) await within(FRAME_MS, found.probe.call('flush'));
  } finally {
    told.unsubscribe();
  }
  const obstacle = presses.at(-1)?.stoppedBy;
  if (found && obstacle) throw covered(found, obstacle);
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

/** Through Playwright, which also carries out the browser's own drag and drop. */
export async function drag(context: ActionContext, action: Action): Promise<void> {
  const { to } = action;
  const destination = typeof to === 'string' ? await findTarget(context, to) : undefined;
  const { point } = await place(context, action, 'press');
  const { mouse: pointer } = context.page;
  await pointer.move(point.x, point.y);
  await pointer.down();
  try {
    const end = destination ? await pointAt(context, destination, 'hover') : undefined;
    const { x, y } = end?.point ?? (to as Point);
    await pointer.move(x, y, { steps: DRAG_MOVES });
  } finally {
    await pointer.up();
  }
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
  let aimed = await pointAt(context, found, purpose);
  if (aimed.scrolled) {
    // Scrolling can make a list reuse the element, and the browser routes input by the last frame that it drew.
    await nextFrame(context.tab.main);
    await found.probe.call('flush');
    context.feed.tree(context.tab);
    if (context.query.nodeAt(found.probe.addressOf(found.id))) findByRef(context, found.node.ref);
    aimed = await pointAt(context, found, purpose);
  }
  if (context.target) context.target.box = aimed.box;
  return aimed.point;
}

/** Finds a point in the element's own frame, and carries it up through the frames around it. */
async function pointAt(
  context: ActionContext,
  found: Found,
  purpose: Purpose,
): Promise<Extract<Aim, { status: 'ready' }>> {
  let aimed = ready(found, await found.probe.call('aim', found.id, purpose, found.words));
  for (let { owner } = found.probe; owner; { owner } = owner.probe) {
    const outer = ready(found, await owner.probe.call('aimThrough', owner.id, aimed.point));
    const offset = { x: outer.point.x - aimed.point.x, y: outer.point.y - aimed.point.y };
    aimed = { ...outer, box: shifted(aimed.box, offset), scrolled: aimed.scrolled || outer.scrolled };
  }
  if (found.probe !== context.tab.main && !found.probe.owner)
    throw new ActionFailure(`${described(found.node)} is in a frame that is not shown`);
  return aimed;
}

function ready(found: Found, aimed: Aim): Extract<Aim, { status: 'ready' }> {
  if (aimed.status === 'ready') return aimed;
  if (aimed.status === 'covered') throw covered(found, aimed.by);
  const why = { gone: 'no longer on the page', hidden: 'not visible', disabled: 'disabled' }[aimed.status];
  throw new ActionFailure(`${described(found.node)} is ${why}`, codeOf(aimed));
}

function covered({ node }: Found, { tag, text }: Obstacle): ActionFailure {
  return new ActionFailure(
    `${described(node)} is covered by ${text ? quoted(text, 100) : `an element ${quoted(tag)}`}`,
  );
}

function nextFrame(probe: FrameProbe | undefined): Promise<unknown> {
  return within(FRAME_MS, probe?.call('nextFrame') ?? Promise.resolve());
}

function mouse(
  context: ActionContext,
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
  { x, y }: Point,
  clickCount = 0,
): Promise<void> {
  const button = type === 'mouseMoved' ? 'none' : 'left';
  return context.tab.cdp.session.send('Input.dispatchMouseEvent', {
    type,
    x,
    y,
    button,
    clickCount,
    buttons: type === 'mousePressed' ? 1 : 0,
  });
}
