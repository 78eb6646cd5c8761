import type { Action } from '../../model/action.js';
import { described } from '../../operators/wording/node.js';
import { ifGone } from '../../sources/browser/deadline.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';
import { keyName } from './key-names.js';
import { pressKey } from './keyboard.js';
import { guardKeys, sendKeys, strokeOf, whileGuarded } from './keys.js';
import { pressSecret } from './named-secrets.js';
import { watchClick } from './pointer.js';
import { findField } from './targets.js';
import { takesKeys } from './typing.js';

/** Focuses the target, if there is one, and gives the key's name as browsers spell it. */
export async function readyToPress(context: ActionContext, action: Action): Promise<string> {
  await focusForKey(context, action);
  return keyName(context, action.key as string);
}

/** Returns the target if it is a field that the key writes in. Keys are then guarded, as for typing. */
async function focusForKey(context: ActionContext, { key, target }: Action): Promise<Found | undefined> {
  const found = target == null ? undefined : await findField(context, target);
  if (found && !(await found.probe.call('focus', found.id)))
    throw new ActionFailure(`${described(found.node)} cannot take the focus`);
  const writes = [...(key as string)].length === 1;
  const answers = writes
    ? [...context.tab.probes.values()].map((probe) => probe.call('focusIsSecret').catch(ifGone))
    : [];
  context.secret = (await Promise.all(answers)).includes(true) ? 'yes' : 'no';
  if (!writes || !found || !takesKeys(found.node)) return undefined;
  await guardKeys(context, found);
  return found;
}

export async function press(context: ActionContext, action: Action): Promise<void> {
  const keys = Array<string>(action.amount || 1).fill(action.key as string);
  const field = await focusForKey(context, action);
  if (context.carried.length > 0) return pressSecret(context, keys.join(''));
  if (!field && /^(?: |space)$/i.test(action.key as string)) await watchClick(context);
  const strokes = keys.map((key) => strokeOf(context, key));
  if (field) await whileGuarded(context, () => sendKeys(context, field, strokes));
  else for (const key of keys) await pressKey(context, key);
}
