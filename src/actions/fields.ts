import type { Keyboard } from 'playwright';
import type { Action } from '../../model/action.js';
import { messageOf } from '../../model/errors.js';
import { quoted } from '../../model/text.js';
import type { TreeNode } from '../../model/tree.js';
import { described } from '../../operators/wording/node.js';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import type { Typing } from '../../sources/probe/protocol.js';
import { type ActionContext, ActionFailure, codeOf, type Found } from './context.js';
import { guardKeys, type Stroke, sendKeys } from './keys.js';
import { findTarget } from './targets.js';

const TYPED_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider']);
/** Masks and code boxes need each key. A longer text is inserted at once, up to its last key. */
const MAX_KEYS_TYPED = 24;
const MAX_OPTIONS_LISTED = 10;

const TYPING_FAILURES = {
  gone: 'is no longer on the page',
  disabled: 'is disabled',
  readonly: 'is read-only',
  'not-editable': 'is not a field that takes text',
  rejected: 'does not take that value; a date is written 2026-01-31, a time 14:30 and a colour #rrggbb',
  unfocusable: 'cannot take the focus; a dialog may be in the way',
};

const takesKeys = ({ role, options }: TreeNode): boolean => TYPED_ROLES.has(role) && !options;

export async function findField(
  context: ActionContext,
  target: string,
  suits?: (node: TreeNode) => boolean,
): Promise<Found> {
  const found = await findTarget(context, target, suits);
  context.aimAt(found);
  return found;
}

/** Focuses the field and selects its text, or sets the value of one that takes no keys. */
export async function readyToType(context: ActionContext, action: Action): Promise<{ found: Found; typing: Typing }> {
  const text = action.text as string;
  const found = await findField(context, action.target as string, takesKeys);
  const typing = await found.probe.call('startTyping', found.id, text, action.secret === true);
  if (typing.status !== 'ready' && typing.status !== 'set')
    throw new ActionFailure(`${described(found.node)} ${TYPING_FAILURES[typing.status]}`, codeOf(typing));
  context.secret = typing.status === 'ready' && typing.secret ? 'yes' : 'no';
  if (context.secret === 'yes') context.feed.addSecret(text);
  if (typing.status === 'ready') await guardKeys(context, found);
  return { found, typing };
}

export async function type(context: ActionContext, action: Action): Promise<void> {
  const text = action.text as string;
  const { found, typing } = await readyToType(context, action);
  if (typing.status !== 'ready') return;
  const { keyboard } = context.page;
  if (text === '') return sendKeys(context, found, typing.empty ? [] : [() => keyboard.press('Delete')]);
  const characters = [...text];
  // Typed as keys, a line break would submit the form and a tab would leave the field.
  const atOnce = /[\n\r\t]/.test(text)
    ? characters.length
    : characters.length > MAX_KEYS_TYPED
      ? characters.length - 1
      : 0;
  const start = characters.splice(0, atOnce).join('');
  await sendKeys(context, found, [
    ...(start ? [() => keyboard.insertText(start)] : []),
    ...characters.map((character) => strokeOf(keyboard, character)),
  ]);
}

function strokeOf(keyboard: Keyboard, character: string): Stroke {
  // It may be the key itself that makes the page move the focus, as "/" often does.
  return (tries) => (tries < 2 ? keyboard.type(character) : keyboard.insertText(character));
}

/** Focuses the target, if there is one, and gives the key's name as browsers spell it. */
export async function readyToPress(context: ActionContext, action: Action): Promise<string> {
  await focusForKey(context, action);
  return keyName(action.key as string);
}

/** Returns the target if it is a field that the key writes in. Keys are then guarded, as for typing. */
async function focusForKey(context: ActionContext, { key, target }: Action): Promise<Found | undefined> {
  const found = target == null ? undefined : await findField(context, target);
  if (found && !(await found.probe.call('focus', found.id)))
    throw new ActionFailure(`${described(found.node)} cannot take the focus`);
  const writes = [...(key as string)].length === 1;
  const answers = writes
    ? [...context.tab.probes.values()].map((probe) => probe.call('focusIsSecret').catch(ignoreFailure))
    : [];
  context.secret = (await Promise.all(answers)).includes(true) ? 'yes' : 'no';
  if (!writes || !found || !takesKeys(found.node)) return undefined;
  await guardKeys(context, found);
  return found;
}

export async function press(context: ActionContext, action: Action): Promise<void> {
  const key = action.key as string;
  const field = await focusForKey(context, action);
  const { keyboard } = context.page;
  if (field) return sendKeys(context, field, [strokeOf(keyboard, key)]);
  await keyboard.press(keyName(key)).catch((error: unknown) => {
    if (!/Unknown key/.test(messageOf(error))) throw error;
    throw new ActionFailure(`there is no key ${quoted(key)}; keys are named as Enter, ArrowDown or Control+a`);
  });
}

const KEY_ALIASES = new Map(
  Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    esc: 'Escape',
    return: 'Enter',
    del: 'Delete',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
  }),
);
const NAMED_KEYS =
  'Control Shift Alt Meta Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight'.split(
    ' ',
  );

/** Models write "enter" and "Ctrl+A" as often as the names that browsers use. */
function keyName(chord: string): string {
  const spelt = (part: string): string =>
    KEY_ALIASES.get(part.toLowerCase()) ?? NAMED_KEYS.find((name) => name.toLowerCase() === part.toLowerCase()) ?? part;
  return chord.split('+').map(spelt).join('+');
}

export async function select(context: ActionContext, action: Action): Promise<void> {
  const text = action.text as string;
  const found = await findField(context, action.target as string, ({ options }) => options !== undefined);
  const choice = await found.probe.call('choose', found.id, text);
  if (choice.status === 'chosen') return;
  const field = described(found.node);
  if ('options' in choice) {
    const listed = choice.options.slice(0, MAX_OPTIONS_LISTED).map((option) => quoted(option, 40));
    const more = choice.options.length > listed.length ? ` and ${choice.options.length - listed.length} more` : '';
    throw new ActionFailure(
      `${field} has ${choice.status === 'no-option' ? 'no option' : 'several options like'} ${quoted(text, 60)}: ${listed.join(', ')}${more}`,
    );
  }
  const why = {
    gone: 'is no longer on the page',
    disabled: 'or that option is disabled',
    'not-select': 'is not a native select: click it, then click an option',
  };
  throw new ActionFailure(`${field} ${why[choice.status]}`, codeOf(choice));
}
