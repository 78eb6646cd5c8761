// Playwright's protocol calls as actions of ours.
import { z } from 'zod';
import type { Action } from '../../../model/action.js';
import { clickFields } from '../click-fields.js';
import { scrollActions } from '../scroll-actions.js';
import type { TraceCall } from './trace-log.js';

const [text, number] = [z.string().optional().catch(undefined), z.number().catch(0)];

const Params = z.object({
  ...{ selector: text, source: text, target: text, value: text, text, key: text, url: text },
  button: z.enum(['left', 'right', 'middle']).catch('left'),
  ...{ x: number, y: number, deltaX: number, deltaY: number, waitTimeout: number, clickCount: number },
  modifiers: z.array(z.string()).catch([]),
  options: z.array(z.object({ valueOrLabel: text, label: text, value: text })).catch([]),
  localPaths: z.array(z.string()).catch([]),
  payloads: z.array(z.object({ name: z.string() })).catch([]),
});
type Params = z.infer<typeof Params>;

/** Gives nothing where we have no such action. */
type Translation = (params: Params) => Action | Action[] | false;

const click: Translation = ({ button, modifiers, clickCount }) =>
  clickCount <= 2 && { type: clickCount === 2 ? 'double_click' : 'click', ...clickFields(button, modifiers) };
const custom: Translation = () => false;

const TRANSLATIONS = new Map<string, Translation>(
  Object.entries<Translation>({
    goto: ({ url }) => ({ type: 'goto', url }),
    goBack: () => ({ type: 'back' }),
    goForward: () => ({ type: 'forward' }),
    reload: () => ({ type: 'reload' }),
    ...{ click, tap: click },
    check: () => ({ type: 'check' }),
    uncheck: () => ({ type: 'uncheck' }),
    dblclick: (params) => click({ ...params, clickCount: 2 }),
    hover: () => ({ type: 'hover' }),
    fill: ({ value }) => ({ type: 'type', text: value }),
    type: ({ text }) => ({ type: 'type', text }),
    press: ({ key }) => ({ type: 'press', key }),
    selectOption: ({ options: [option, ...others] }) => {
      const choice = option?.valueOrLabel ?? option?.label ?? option?.value;
      return choice !== undefined && others.length === 0 && { type: 'select', text: choice };
    },
    setInputFiles: ({ localPaths, payloads }) => ({
      type: 'upload',
      files: [...localPaths, ...payloads.map(({ name }) => name)],
    }),
    dragAndDrop: ({ target = '' }) => ({ type: 'drag', to: targetOf(target) }),
    keyboardPress: ({ key }) => ({ type: 'press', key }),
    mouseClick: (params) => {
      const action = click(params) as Action | false;
      return action && { ...action, point: { x: params.x, y: params.y } };
    },
    mouseMove: ({ x, y }) => ({ type: 'hover', point: { x, y } }),
    mouseWheel: ({ deltaX, deltaY }) => scrollActions({ x: deltaX, y: deltaY }),
    waitForTimeout: ({ waitTimeout }) => ({ type: 'wait', amount: waitTimeout }),
    ...{ keyboardType: custom, keyboardInsertText: custom, keyboardDown: custom, keyboardUp: custom },
    ...{ mouseDown: custom, mouseUp: custom, touchscreenTap: custom, focus: custom, blur: custom },
    ...{ dispatchEvent: custom, setContent: custom, scrollIntoViewIfNeeded: custom, selectText: custom },
  }),
);

/** Whether the call does something to a page, as opposed to reading it or waiting for it. */
export function isAction(call: TraceCall): boolean {
  return ['Frame', 'Page', 'ElementHandle'].includes(call.class) && TRANSLATIONS.has(call.method);
}

export function actionsOf({ method, params }: TraceCall): Action[] {
  const given = Params.parse(params);
  const { selector = given.source, text, key } = given;
  const actions = TRANSLATIONS.get(method)?.(given) || { type: 'custom' as const, label: method, text, key };
  return [actions].flat().map((action) => (selector ? { ...action, target: targetOf(selector) } : action));
}

/** A selector in the words of our targets, where they have them. */
function targetOf(selector: string): string {
  const [, engine, words] = /^internal:(label|text)="([^"\\]*)"[is]?$/.exec(selector) ?? [];
  if (engine) return `${engine}=${words}`;
  const placeholder = /^internal:attr=\[placeholder="([^"\\]*)"[is]?\]$/.exec(selector)?.[1];
  if (placeholder) return `placeholder=${placeholder}`;
  const [, role, name] = /^internal:role=(\w+)(?:\[name="([^"\\]*)"[is]?\])?$/.exec(selector) ?? [];
  if (role) return name === undefined ? `role=${role}` : `role=${role}[name="${name}"]`;
  if (/^(css|role|text|xpath)=/.test(selector)) return selector;
  if (selector.startsWith('//')) return `xpath=${selector}`;
  return /^[\w:-]+=/.test(selector) ? `css=:root >> ${selector}` : `css=${selector}`;
}
