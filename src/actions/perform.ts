import { stripVTControlCharacters } from 'node:util';
import { type Action, type ActionResult, type ActionType, asksForLog } from '../../model/action.js';
import { messageOf } from '../../model/errors.js';
import { printable } from '../../model/text.js';
import { abortable, Deadline, TimeoutError } from '../../sources/browser/deadline.js';
import { ProbeError } from '../../sources/browser/frame-probe.js';
import { eachProbe, responds } from '../../sources/browser/tab-reading.js';
import { readProse } from '../reading/read-prose.js';
import { readStyles } from '../reading/read-styles.js';
import { setChecked } from './check.js';
import { type ActionContext, ActionFailure } from './context.js';
import { drag } from './drag.js';
import { emulate } from './emulate.js';
import { clickOrChoose, select, type } from './fields.js';
import { scanLists } from './lists.js';
import { readLog } from './logs.js';
import { withValues } from './named-secrets.js';
import { answerDialog, closeTab, goto, isBetweenPages, newTab, reload, switchTab, travel } from './navigation.js';
import { click, hover, scroll } from './pointer.js';
import { press } from './press.js';
import { script } from './script.js';
import { recordable } from './secret-actions.js';
import { findScope } from './targets.js';
import { upload } from './upload.js';
import { hasCondition, wait } from './wait.js';

export type Performer = (context: ActionContext, action: Action) => Promise<unknown>;

/** A page that is stuck in a loop acknowledges no input. */
const INPUT_MS = 15_000;
const UNTIMED = new Set<ActionType>(['goto', 'new_tab', 'wait', 'custom', 'observe']);
const NEED_THE_PAGE = new Set<ActionType>([
  'click',
  'double_click',
  'type',
  'press',
  'scroll',
  'hover',
  'select',
  'check',
  'uncheck',
  'drag',
  'upload',
  'emulate',
  'script',
]);
const FILL_IN = new Set<ActionType>(['type', 'select', 'check', 'uncheck', 'upload', 'hover', 'scroll']);
const ALLOWED_UNDER_DIALOG = new Set<ActionType>(['dialog', 'observe', 'wait', 'close_tab']);

export const PERFORMERS: Record<ActionType, Performer> = {
  goto: (context, { url }) => goto(context, url as string),
  click: clickOrChoose,
  double_click: (context, action) => click(context, action, 2),
  type,
  press,
  scroll,
  wait,
  hover,
  select,
  check: (context, action) => setChecked(context, action, true),
  uncheck: (context, action) => setChecked(context, action, false),
  dialog: answerDialog,
  back: (context) => travel(context, -1),
  forward: (context) => travel(context, 1),
  reload,
  new_tab: newTab,
  switch_tab: switchTab,
  close_tab: closeTab,
  drag,
  upload,
  emulate,
  script,
  observe: look,
  custom: () => Promise.reject(new ActionFailure('a custom step needs code to run: use session.step')),
};

/** Carries out an action, and gives it back as it may be recorded. A failure is a result, and is not thrown. */
export async function perform(
  context: ActionContext,
  action: Action,
  performer = PERFORMERS[action.type],
): Promise<{ action: Action; result: ActionResult }> {
  const before = context.query.latest?.tree;
  const failure = await abortable(context.signal, attempt(context, action, performer)).then(
    () => undefined,
    (error: unknown) => ({
      error: explain(error),
      ...(error instanceof ActionFailure && error.code && { code: error.code }),
    }),
  );
  // An action that has been reported must not go on if the page wakes up.
  context.abandoned = failure !== undefined;
  const { feed, target, matched, scope, scans } = context;
  if (!failure && action.type !== 'observe' && action.type !== 'wait') {
    feed.lastAction = { type: action.type, ref: target?.ref, before };
    if (action.submit || !FILL_IN.has(action.type)) feed.lastPress = { ...feed.lastAction, name: target?.name };
  }
  const outcome = failure ? { ok: false, message: 'failed', ...failure } : { ok: true, message: 'done' };
  return {
    action: recordable(context, action),
    result: {
      ...outcome,
      ...(target && { target }),
      ...(matched && { matched }),
      ...(scope && { scope }),
      ...(scans[0] && { scans }),
      ...context.output,
    },
  };
}

async function attempt(context: ActionContext, given: Action, preferred: Performer): Promise<void> {
  const action = withValues(context, given);
  // Another program would neither check the origin nor keep the value to itself.
  const performer = context.carried.length > 0 ? PERFORMERS[action.type] : preferred;
  const { source } = context;
  const dialog = source.active?.dialog;
  if (dialog && dialog.type !== 'alert') {
    if (!ALLOWED_UNDER_DIALOG.has(action.type))
      throw new ActionFailure(`a ${dialog.type} dialog is open: answer it first, with a dialog action`);
    await performer(context, action);
    return;
  }
  // A dialog ends any other action well, and is this one's failure.
  if (hasCondition(action)) return void (await performer(context, action));
  const tab = source.active;
  if ((tab?.stuck || tab?.leavingFor) && NEED_THE_PAGE.has(action.type) && !(await responds(tab)))
    throw new ActionFailure(tab.stuck ? 'the page does not respond' : 'the page is being left: wait for the next');
  if (!UNTIMED.has(action.type)) context.deadline = new Deadline(INPUT_MS);
  try {
    await context.waitFor('the page to respond', source.unlessDialog(performer(context, action)));
  } catch (error) {
    // A click that closes its own tab is never acknowledged.
    if (error instanceof ActionFailure || !context.target || !tab?.closed) throw error;
  } finally {
    context.deadline = undefined;
  }
}

function explain(error: unknown): string {
  if (error instanceof ProbeError) throw error;
  if (error instanceof ActionFailure || error instanceof TimeoutError) return error.message;
  // A failed `expect` in a step's code comes in colour.
  const [line = ''] = stripVTControlCharacters(messageOf(error)).split('\n');
  return /context|Target .*closed/i.test(line) || isBetweenPages(error)
    ? 'the page changed before the action could be done'
    : printable(line.replace(/^(cdpSession\.send: )?Protocol error \(.*?\): /, 'the browser refused: '));
}

async function look(context: ActionContext, { options }: Action): Promise<void> {
  if (options && asksForLog(options)) context.output.log = await readLog(context, options);
  if (context.tab.dialog) return;
  if (options?.fullRefresh) await eachProbe(context.tab, (probe) => probe.call('refresh'));
  if (options?.styles) context.output.styles = await readStyles(context, options.selector as string);
  else if (options?.selector !== undefined) context.scope = await findScope(context, options.selector);
  if (options?.markdown) context.output.prose = await readProse(context, options);
  if (options?.rows || options?.find !== undefined)
    context.scans = await scanLists(context, options.offset ?? 0, !options.rows);
}
