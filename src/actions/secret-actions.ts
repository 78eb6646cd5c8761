import { type Action, SECRET_MASK } from '../../model/action.js';
import { soundsSecret } from '../../model/secret-names.js';
import type { LiveSource } from '../../sources/live/live-source.js';
import type { Stage } from './stage.js';

/** Learns the secrets in an action before it starts, since the page may show them at once. */
export function withSecretsKnown({ secrets, active }: LiveSource, given: Action): Action {
  secrets.addPasswordIn(given.url);
  if (!given.text) return given;
  const isAskedFor = given.type === 'dialog' && soundsSecret(active?.dialog?.message ?? '');
  if (!given.secret && !isAskedFor && !secrets.named.includes(given.text)) return given;
  secrets.add(given.text);
  return { ...given, secret: true };
}

/** Text that was meant for a field that was not found may be a password, so it is not recorded either. */
export function recordable({ secret, source }: Stage, action: Action): Action {
  const { type: kind, text, key } = action;
  if (kind === 'press' && key && secret === 'yes') return { ...action, key: SECRET_MASK, secret: true };
  if (!text) return action;
  if (action.secret || (kind === 'type' && secret === 'yes'))
    return { ...action, text: source.secrets.add(text), secret: true };
  return kind === 'type' && secret === 'unknown' ? { ...action, text: SECRET_MASK } : action;
}
