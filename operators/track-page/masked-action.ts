import type { Action, ActionResult } from '../../model/action.js';
import { refIn } from '../../model/ref.js';
import type { Secrets } from '../../model/secrets/secrets.js';

/** An action and its result as they are recorded. Refs and the words of our schemas stay, whatever a pattern matches. */
export function maskedAction(secrets: Secrets, action: Action, result: ActionResult) {
  const text = action.secret && action.text && secrets.add(action.text);
  const masked = secrets.maskAll(text ? { ...action, text } : action);
  const options = action.options && { ...masked.options, ...ours(action.options, ['detail', 'region'], ['selector']) };
  return {
    action: { ...masked, ...ours(action, ['button', 'place'], ['target', 'to']), ...(options && { options }) },
    result: { ...secrets.maskAll(result), ...ours(result, ['message', 'code', 'scope'], []) },
  };
}

function ours<Data extends object>(data: Data, words: string[], aims: string[]): Partial<Data> {
  const isOurs = ([key, value]: [string, unknown]): boolean =>
    words.includes(key) || (aims.includes(key) && typeof value === 'string' && refIn(value) !== undefined);
  return Object.fromEntries(Object.entries(data).filter(isOurs)) as Partial<Data>;
}
