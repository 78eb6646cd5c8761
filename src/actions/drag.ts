import type { Action } from '../../model/action.js';
import type { Point } from '../../model/geometry.js';
import type { Drop } from '../../sources/probe/protocol.js';
import type { ActionContext, Found } from './context.js';
import { nextFrame, place, pointAt, settled } from './pointer.js';
import { findTarget } from './targets.js';

const DRAG_MOVES = 8;
/** A list ignores the pointer while its items slide. */
const SLIDE_MS = 400;

const plus = (a: Point, b?: Point | null): Point => ({ x: a.x + (b?.x ?? 0), y: a.y + (b?.y ?? 0) });

export async function drag(context: ActionContext, action: Action): Promise<void> {
  const onto = typeof action.to === 'string' ? await findTarget(context, action.to) : undefined;
  const { point, found } = await place(context, action, 'press');
  const drop = await carry(context, action, point, found, onto);
  if (!action.place || !found || !onto || drop?.inList) return;
  // A list makes room for a newcomer by rules of its own. Once it is in, its place can be put right.
  await settled(onto, SLIDE_MS, 'all');
  const now = await dropOf(found, onto, point, action);
  if (now?.inList && !now.inPlace)
    await carry(context, action, (await pointAt(context, found, 'press')).point, found, onto);
}

function dropOf(found: Found | undefined, onto: Found, aimed: Point, action: Action): Promise<Drop | undefined> {
  const dragged = found?.probe === onto.probe ? found.id : null;
  return onto.probe.call('dropAt', dragged, onto.id, aimed, action.place ?? null);
}

/** Through Playwright, which also carries out the browser's own drag and drop. */
async function carry(
  context: ActionContext,
  action: Action,
  start: Point,
  found: Found | undefined,
  onto: Found | undefined,
): Promise<Drop | undefined> {
  if (action.place && onto && (await dropOf(found, onto, start, action))?.inPlace) return undefined;
  const { mouse } = context.page;
  await mouse.move(start.x, start.y);
  await mouse.down();
  try {
    const aimed = onto && (await pointAt(context, onto, 'hover'));
    const drop = onto && aimed && (await dropOf(found, onto, aimed.inFrame, action));
    const end = plus(plus(aimed?.point ?? (action.to as Point | null) ?? start, drop?.shift), action.offset);
    await mouse.move(end.x, end.y, { steps: DRAG_MOVES });
    if (onto && (action.place || drop?.inList)) {
      await settled(onto, SLIDE_MS, 'all');
      // Some lists go by the way that the pointer last went, and miss the move that began the drag.
      await mouse.move(end.x + Math.sign(drop?.shift.x ?? 0), end.y + Math.sign(drop?.shift.y ?? 0));
    }
    // Many pages follow the pointer only once a frame.
    await nextFrame(context.tab.main);
    return drop;
  } finally {
    await mouse.up();
  }
}
