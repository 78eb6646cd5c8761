import type { Action } from '../../model/action.js';
import { described, flagWord } from '../../operators/wording/node.js';
import { within } from '../../sources/browser/deadline.js';
import { type ActionContext, ActionFailure } from './context.js';
import { clickOn, settled } from './pointer.js';
import { findField } from './targets.js';

/** A box may change only when the server has answered. */
const CHANGE_MS = 3000;
const ANSWER_MS = 1000;

export async function setChecked(context: ActionContext, action: Action, wanted: boolean): Promise<void> {
  const found = await findField(context, action.target as string, (it) => (it.checked ?? it.pressed) !== undefined);
  const { probe, node } = found;
  const box = await probe.call('checkable', found.id);
  if (!box) throw new ActionFailure(`${described(node)} is not a checkbox, a radio button or a switch: click it`);
  if (box.state === wanted) return;
  if (box.isRadio && !wanted) throw new ActionFailure(`${described(node)} is unchecked by checking another`);
  // Nothing, when the click has taken the box or its page away.
  const read = async () => (await within(ANSWER_MS, probe.call('checkable', box.id)))?.state;
  const toggle = async (from: boolean | 'mixed'): Promise<boolean | 'mixed' | undefined> => {
    await clickOn(context, { ...found, id: box.id, words: undefined });
    const state = await read();
    if (state !== from) return state;
    await settled(found, CHANGE_MS, 'all');
    return read();
  };
  let state = await toggle(box.state);
  // A box of three states may pass through the other one.
  if (state !== undefined && state !== wanted && state !== box.state) state = await toggle(state);
  if (state !== undefined && state !== wanted)
    throw new ActionFailure(`${described(node)} was clicked, but is still ${flagWord('checked', state)}`);
}
