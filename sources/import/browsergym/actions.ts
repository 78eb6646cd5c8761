// BrowserGym's action functions (browsergym/core/action/functions.py) as actions of ours.
import { z } from 'zod';
import type { Action } from '../../../model/action.js';
import { InputError } from '../../../model/errors.js';
import { hintFor } from '../../../model/input/suggest.js';
import { validatedArgument } from '../../../model/input/validate.js';
import { quoted } from '../../../model/text.js';
import { clickFields } from '../click-fields.js';
import { scrollActions } from '../scroll-actions.js';
import type { Call } from './python-calls.js';

interface GymFunction {
  /** In the order of Python's positional arguments. */
  parameters: string[];
  translate(given: object, name: string): Action[];
}

/** `translate` gives nothing for what has no counterpart, which becomes a `custom` action with the arguments. */
function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
  translate?: (given: z.output<z.ZodObject<Shape>>) => Action | Action[] | false,
): GymFunction {
  return {
    parameters: Object.keys(shape),
    translate(given, name) {
      const values = validatedArgument(z.object(shape), given, name);
      return [translate?.(values) || { type: 'custom' as const, label: name, metadata: values }].flat();
    },
  };
}

const [text, number] = [z.string(), z.number()];
const bid = text;
const texts = z.union([text.transform((one) => [one]), z.array(text)]);
const button = z.enum(['left', 'middle', 'right']).default('left');
const onElement = { bid, button, modifiers: z.array(text).default([]) };
const atPoint = { x: number, y: number, button };

const clickOn = (type: Action['type']): GymFunction =>
  takes(onElement, ({ bid, button, modifiers }) => ({ type, target: bid, ...clickFields(button, modifiers) }));
const clickAt = (type: Action['type']): GymFunction =>
  takes(atPoint, ({ x, y, button }) => ({ type, point: { x, y }, ...clickFields(button) }));
const tick = (checked: boolean): GymFunction =>
  takes({ bid }, ({ bid }) => ({ type: checked ? 'check' : 'uncheck', target: bid, metadata: { checked } }));

const FUNCTIONS = new Map(
  Object.entries({
    click: clickOn('click'),
    dblclick: clickOn('double_click'),
    hover: takes({ bid }, ({ bid }) => ({ type: 'hover', target: bid })),
    focus: takes({ bid }),
    clear: takes({ bid }, ({ bid }) => ({ type: 'type', target: bid, text: '' })),
    check: tick(true),
    uncheck: tick(false),
    fill: takes({ bid, value: text, enable_autocomplete_menu: z.boolean().optional() }, ({ bid, value }) => ({
      type: 'type',
      target: bid,
      text: value,
    })),
    select_option: takes(
      { bid, options: texts },
      ({ bid, options }) => options.length === 1 && { type: 'select', target: bid, text: options[0] },
    ),
    press: takes({ bid, key_comb: text }, ({ bid, key_comb }) => ({ type: 'press', target: bid, key: key_comb })),
    drag_and_drop: takes({ from_bid: bid, to_bid: bid }, (it) => ({
      type: 'drag',
      target: it.from_bid,
      to: it.to_bid,
    })),
    upload_file: takes({ bid, file: texts }, ({ bid, file }) => ({ type: 'upload', target: bid, files: file })),
    scroll: takes({ delta_x: number, delta_y: number }, (it) => scrollActions({ x: it.delta_x, y: it.delta_y })),
    scroll_at: takes({ x: number, y: number, dx: number, dy: number }, ({ x, y, dx, dy }) =>
      scrollActions({ x: dx, y: dy }, { point: { x, y } }),
    ),
    mouse_move: takes({ x: number, y: number }, (point) => ({ type: 'hover', point })),
    mouse_down: takes(atPoint),
    mouse_up: takes(atPoint),
    mouse_click: clickAt('click'),
    mouse_dblclick: clickAt('double_click'),
    mouse_drag_and_drop: takes({ from_x: number, from_y: number, to_x: number, to_y: number }, (it) => ({
      type: 'drag',
      point: { x: it.from_x, y: it.from_y },
      to: { x: it.to_x, y: it.to_y },
    })),
    mouse_upload_file: takes({ x: number, y: number, file: texts }),
    keyboard_press: takes({ key: text }, ({ key }) => ({ type: 'press', key })),
    keyboard_down: takes({ key: text }),
    keyboard_up: takes({ key: text }),
    keyboard_type: takes({ text }),
    keyboard_insert_text: takes({ text }),
    goto: takes({ url: text }, ({ url }) => ({ type: 'goto', url })),
    go_back: takes({}, () => ({ type: 'back' })),
    go_forward: takes({}, () => ({ type: 'forward' })),
    new_tab: takes({}, () => ({ type: 'new_tab' })),
    tab_close: takes({}, () => ({ type: 'close_tab' })),
    tab_focus: takes({ index: z.int() }, ({ index }) => ({ type: 'switch_tab', tab: index + 1 })),
    noop: takes({ wait_ms: number.default(1000) }, ({ wait_ms }) => ({ type: 'wait', amount: wait_ms })),
    send_msg_to_user: takes({ text }),
    report_infeasible: takes({ reason: text }),
  }),
);

export const isGymFunction = (name: string): boolean => FUNCTIONS.has(name);

/** A call's actions, whose targets are its bids as they stand. */
export function actionsOf({ name, positional, named }: Call): Action[] {
  const known = FUNCTIONS.get(name);
  if (!known) throw new InputError(`unknown action ${quoted(name, 40)}: ${hintFor(name, [...FUNCTIONS.keys()])}`);
  const { parameters } = known;
  const open = parameters.slice(positional.length);
  if (positional.length > parameters.length || [...named.keys()].some((key) => !open.includes(key)))
    throw new InputError(`the arguments do not fit ${name}(${parameters.join(', ')})`);
  const given = [...positional.map((value, at) => [parameters[at], value]), ...named];
  return known.translate(Object.fromEntries(given), name);
}
