import type { Action } from '../../model/action.js';
import { type Point, shifted } from '../../model/geometry.js';
import { quoted } from '../../model/text.js';
import { within } from '../../sources/live/deadline.js';
import type { FrameProbe } from '../../sources/live/frame-probe.js';
import type { Aim, Obstacle } from '../../sources/probe/protocol.js';
import { findByRef } from './by-ref.js';
import { ActionFailure, describe, type Found, type Stage } from './stage.js';
import { findTarget } from './targets.js';

export const DEFAULT_SCROLL = 600;
const DRAG_MOVES = 8;
const FRAME_MS = 2000;

type Purpose = 'press' | 'hover';

export async function click(stage: Stage, action: Action, clicks = 1): Promise<void> {
  const { point, found } = await place(stage, action, 'press');
  const events = [mouse(stage, 'mouseMoved', point)];
  for (let clickCount = 1; clickCount <= clicks; clickCount++) {
    events.push(mouse(stage, 'mousePressed', point, clickCount), mouse(stage, 'mouseReleased', point, clickCount));
  }
  await Promise.all(events);
  if (!found) return;
  // The browser can acknowledge a press before the probe's word on it has come. A call is answered after that word.
  if (!stage.source.press) await within(FRAME_MS, found.probe.call('flush'));
  if (stage.source.press?.stoppedBy) throw covered(found, stage.source.press.stoppedBy);
}

export async function hover(stage: Stage, action: Action): Promise<void> {
  await mouse(stage, 'mouseMoved', (await place(stage, action, 'hover')).point);
}

export async function scroll(stage: Stage, action: Action): Promise<void> {
  const amount = action.amount ?? DEFAULT_SCROLL;
  const by = action.horizontal ? { x: amount, y: 0 } : { x: 0, y: amount };
  const { main } = stage.tab;
  if (action.target == null && action.point == null && (await main?.call('scroll', null, by))) return;
  const found = action.target == null ? undefined : await findTarget(stage, action.target);
  if (found) stage.aimAt(found);
  const inner =
    found &&
    [...stage.tab.probes.values()].find(
      ({ owner }) => owner?.probe === found.probe && found.probe.tree.get(owner.id)?.published === found.node,
    );
  if (await (inner ? inner.call('scroll', null, by) : found?.probe.call('scroll', found.id, by))) return;
  const { width = 0, height = 0 } = stage.source.checkpoints.latest?.state.viewport ?? {};
  const point = found ? await aim(stage, found, 'hover') : (action.point ?? { x: width / 2, y: height / 2 });
  await mouse(stage, 'mouseMoved', point);
  await stage.tab.cdp.session.send('Input.dispatchMouseEvent', {
    type: 'mouseWheel',
    ...point,
    deltaX: by.x,
    deltaY: by.y,
  });
  // The wheel is acknowledged before the page has moved.
  await nextFrame(main);
}

/** Through Playwright, which also carries out the browser's own drag and drop. */
export async function drag(stage: Stage, action: Action): Promise<void> {
  const { to } = action;
  const destination = typeof to === 'string' ? await findTarget(stage, to) : undefined;
  const { point } = await place(stage, action, 'press');
  const { mouse: pointer } = stage.page;
  await pointer.move(point.x, point.y);
  await pointer.down();
  try {
    const end = destination ? await pointAt(stage, destination, 'hover') : undefined;
    const { x, y } = end?.point ?? (to as Point);
    await pointer.move(x, y, { steps: DRAG_MOVES });
  } finally {
    await pointer.up();
  }
}

export async function place(
  stage: Stage,
  { target, point }: Action,
  purpose: Purpose,
): Promise<{ point: Point; found?: Found }> {
  if (target == null) {
    const { x, y } = point as Point;
    const { width = 0, height = 0 } = stage.source.checkpoints.latest?.state.viewport ?? {};
    if (x < 0 || y < 0 || x >= width || y >= height)
      throw new ActionFailure(`${x},${y} is outside the ${width}x${height} viewport`);
    return { point: { x, y } };
  }
  const found = await findTarget(stage, target);
  stage.aimAt(found);
  return { found, point: await aim(stage, found, purpose) };
}

async function aim(stage: Stage, found: Found, purpose: Purpose): Promise<Point> {
  let aimed = await pointAt(stage, found, purpose);
  if (aimed.scrolled) {
    // Scrolling can make a list reuse the element, and the browser routes input by the last frame that it drew.
    await nextFrame(stage.tab.main);
    await found.probe.call('flush');
    stage.source.checkpoints.publish(stage.tab);
    if (found.probe.tree.get(found.id)) findByRef(stage, found.node.ref);
    aimed = await pointAt(stage, found, purpose);
  }
  if (stage.target) stage.target.box = aimed.box;
  return aimed.point;
}

/** Finds a point in the element's own frame, and carries it up through the frames around it. */
async function pointAt(stage: Stage, found: Found, purpose: Purpose): Promise<Extract<Aim, { status: 'ready' }>> {
  let aimed = ready(found, await found.probe.call('aim', found.id, purpose, found.words));
  for (let { owner } = found.probe; owner; { owner } = owner.probe) {
    const outer = ready(found, await owner.probe.call('aimThrough', owner.id, aimed.point));
    const offset = { x: outer.point.x - aimed.point.x, y: outer.point.y - aimed.point.y };
    aimed = { ...outer, box: shifted(aimed.box, offset), scrolled: aimed.scrolled || outer.scrolled };
  }
  if (found.probe !== stage.tab.main && !found.probe.owner)
    throw new ActionFailure(`${describe(found.node)} is in a frame that is not shown`);
  return aimed;
}

function ready(found: Found, aimed: Aim): Extract<Aim, { status: 'ready' }> {
  if (aimed.status === 'ready') return aimed;
  if (aimed.status === 'covered') throw covered(found, aimed.by);
  const why = { gone: 'no longer on the page', hidden: 'not visible', disabled: 'disabled' }[aimed.status];
  throw new ActionFailure(`${describe(found.node)} is ${why}`);
}

function covered({ node }: Found, { tag, text }: Obstacle): ActionFailure {
  return new ActionFailure(`${describe(node)} is covered by ${text ? quoted(text, 100) : `an element ${quoted(tag)}`}`);
}

function nextFrame(probe: FrameProbe | undefined): Promise<unknown> {
  return within(FRAME_MS, probe?.call('nextFrame') ?? Promise.resolve());
}

function mouse(
  stage: Stage,
  type: 'mouseMoved' | 'mousePressed' | 'mouseReleased',
  { x, y }: Point,
  clickCount = 0,
): Promise<void> {
  const button = type === 'mouseMoved' ? 'none' : 'left';
  return stage.tab.cdp.session.send('Input.dispatchMouseEvent', {
    type,
    x,
    y,
    button,
    clickCount,
    buttons: type === 'mousePressed' ? 1 : 0,
  });
}
