import type { Action, ActionType } from '../../../model/action.js';
import type { Point } from '../../../model/geometry.js';
import type { ActionContext, Found } from '../../actions/context.js';
import { findField, readyToPress, readyToType } from '../../actions/fields.js';
import { browserHasFiles } from '../../actions/file-transfer.js';
import { addressOf } from '../../actions/navigation.js';
import { DEFAULT_SCROLL, place } from '../../actions/pointer.js';
import { filesOf } from '../../actions/upload.js';
import type { Command } from './cli.js';

/** Finds the target as for any action, and translates the action into agent-browser's commands. Nothing, if it cannot reach the target. */
type Translation = (context: ActionContext, action: Action) => Promise<Command[] | undefined>;

const DRAG_STEPS = '8';
const PRESS: Command[] = [
  ['mouse', 'down'],
  ['mouse', 'up'],
];

const moveTo = ({ x, y }: Point): Command => ['mouse', 'move', String(Math.round(x)), String(Math.round(y))];

/** Selectors reach neither into frames nor into shadow roots. */
async function selectorOf(context: ActionContext, found: Found | undefined, kind: string): Promise<string | undefined> {
  return found && found.probe === context.tab.main ? found.probe.call('selectorOf', found.id, kind) : undefined;
}

export const TRANSLATIONS: Partial<Record<ActionType, Translation>> = {
  goto: async (context, { url }) => [['open', await context.reach(addressOf(context, url as string))]],
  reload: async () => [['reload']],
  hover: async (context, action) => [moveTo((await place(context, action, 'hover')).point)],
  click: async (context, action) => [moveTo((await place(context, action, 'press')).point), ...PRESS],

  async double_click(context, action) {
    const selector = await selectorOf(context, (await place(context, action, 'press')).found, '*');
    return selector ? [['dblclick', selector]] : undefined;
  },

  async drag(context, action) {
    const { to } = action;
    const end = typeof to === 'string' ? (await place(context, { type: 'hover', target: to }, 'hover')).point : to;
    const { point } = await place(context, action, 'press');
    return [moveTo(point), ['mouse', 'down'], [...moveTo(end as Point), '--steps', DRAG_STEPS], ['mouse', 'up']];
  },

  async scroll(context, action) {
    const amount = Math.round(action.amount ?? DEFAULT_SCROLL);
    if (action.target != null || action.point != null) {
      const by = action.horizontal ? [0, amount] : [amount, 0];
      return [moveTo((await place(context, action, 'hover')).point), ['mouse', 'wheel', ...by.map(String)]];
    }
    const [backward, forward] = action.horizontal ? ['left', 'right'] : ['up', 'down'];
    return [['scroll', amount < 0 ? backward : forward, String(Math.abs(amount))]];
  },

  async type(context, action) {
    const text = action.text as string;
    const { found, typing } = await readyToType(context, action);
    if (typing.status === 'set') return [];
    const selector = await selectorOf(context, found, 'input, textarea');
    if (selector) return [['fill', selector, text]];
    // The field has the focus, with all of its text selected.
    return [text ? ['keyboard', 'inserttext', text] : ['press', 'Delete']];
  },

  press: async (context, action) => [['press', await readyToPress(context, action)]],

  async select(context, { target, text }) {
    const found = await findField(context, target as string, ({ options }) => options !== undefined);
    const selector = await selectorOf(context, found, 'select:enabled');
    // For anything but a whole label, our own choice is more forgiving and explains its failures.
    return selector && found.node.options?.includes(text as string)
      ? [['select', selector, text as string]]
      : undefined;
  },

  async upload(context, action) {
    const files = await filesOf(action);
    const found = await findField(context, action.target as string, ({ input_type }) => input_type === 'file');
    const selector = await selectorOf(context, found, 'input[type=file]');
    return selector && (await browserHasFiles(found.probe, files)) ? [['upload', selector, ...files]] : undefined;
  },
};
