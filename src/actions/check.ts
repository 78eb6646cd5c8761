import type { Action } from '../../model/action.js';
import { described } from '../../operators/wording/node.js';
import { type ActionContext, ActionFailure } from './context.js';
import { findField } from './fields.js';
import { click } from './pointer.js';

export async function setChecked(context: ActionContext, action: Action, wanted: boolean): Promise<void> {
  const { node } = await findField(context, action.target as string, ({ checked }) => checked !== undefined);
  if (node.checked === undefined) throw new ActionFailure(`${described(node)} has no checked state: click it`);
  if (node.checked !== wanted) await click(context, { type: 'click', target: node.ref });
}
