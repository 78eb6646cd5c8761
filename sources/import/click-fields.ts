import type { Action } from '../../model/action.js';

/** What sets a click apart from a plain one. */
export function clickFields(
  button: Action['button'],
  modifiers: Iterable<string> = [],
): Pick<Action, 'button' | 'key'> {
  const key = [...modifiers].join('+');
  return { ...(button && button !== 'left' && { button }), ...(key && { key }) };
}
