// Scripted episodes: BrowserGym's action syntax, with our targets in place of its bids.
import type { Page } from 'playwright';
import type { Action } from '../../model/action.js';
import { InputError } from '../../model/errors.js';
import type { PageState } from '../../model/state.js';
import { actionsOf } from '../../sources/import/browsergym/actions.js';
import { parseCalls } from '../../sources/import/browsergym/python-calls.js';
import { Elements } from '../evals/elements.js';
import type { OpenEpisode } from './episode-browser.js';

/** The arguments of a call, which its function's schema has checked. */
type Given = { x: number; y: number; button: 'left' | 'middle' | 'right'; key: string; text: string };
type RawInput = (page: Page, given: Given) => Promise<void>;

const mouseButton =
  (change: 'down' | 'up'): RawInput =>
  async ({ mouse }, { x, y, button }) => {
    await mouse.move(x, y);
    await mouse[change]({ button });
  };

/** Calls for which we have no action, and which need no target. Each runs as a `custom` step. */
const RAW_INPUTS = new Map(
  Object.entries<RawInput>({
    mouse_down: mouseButton('down'),
    mouse_up: mouseButton('up'),
    mouse_click: ({ mouse }, { x, y, button }) => mouse.click(x, y, { button }),
    mouse_dblclick: ({ mouse }, { x, y, button }) => mouse.dblclick(x, y, { button }),
    keyboard_down: ({ keyboard }, { key }) => keyboard.down(key),
    keyboard_up: ({ keyboard }, { key }) => keyboard.up(key),
    keyboard_type: ({ keyboard }, { text }) => keyboard.type(text),
    keyboard_insert_text: ({ keyboard }, { text }) => keyboard.insertText(text),
  }),
);
/** MiniWoB++ has no chat. */
const MESSAGES = new Set(['send_msg_to_user', 'report_infeasible']);

const UNSUPPORTED: Record<string, string> = {
  select_option: 'select_option takes one option here',
  focus: 'focus is not supported: use click, or press',
  mouse_upload_file: 'mouse_upload_file is not supported: use upload_file',
};

export function parseScript(text: string): Action[] {
  const actions = parseCalls(text).flatMap(actionsOf);
  const problem = actions.map(({ label }) => UNSUPPORTED[label ?? '']).find(Boolean);
  if (problem) throw new InputError(problem);
  return actions.filter(({ label }) => !MESSAGES.has(label ?? ''));
}

/** Carries out one action of a script, on the page that `state` describes. */
export async function playAction({ session, page }: OpenEpisode, action: Action, state: PageState): Promise<void> {
  const { label, metadata, target, type } = action;
  const rawInput = RAW_INPUTS.get(label ?? '');
  if (rawInput) await session.step(() => rawInput(page, metadata as Given), label as string);
  // `check` and `uncheck` leave alone a box that is already right.
  else if (!metadata || new Elements(state).find(target ?? '', type)?.checked !== metadata.checked)
    await session.act(action);
}
