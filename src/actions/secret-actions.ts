import { type Action, SECRET_MASK } from '../../model/action.js';
import { soundsSecret } from '../../model/secrets/names.js';
import type { LivePage } from '../live/checkpoint.js';
import type { ActionContext } from './context.js';

/** Learns the secrets in an action before it starts, since the page may show them at once. */
export function withSecretsKnown({ source: { active }, feed }: LivePage, given: Action): Action {
  feed.addPasswordIn(given.url);
  if (!given.text) return given;
  const isAskedFor = given.type === 'dialog' && soundsSecret(active?.dialog?.message ?? '');
  if (!given.secret && !isAskedFor && !feed.query.isNamedSecret(given.text)) return given;
  feed.addSecret(given.text);
  return { ...given, secret: true };
}

/** Text that was meant for a field that was not found may be a password, so it is not recorded either. */
export function recordable({ secret }: ActionContext, given: Action): Action {
  // The words to replace may be part of a secret too.
  const action = given.replace && (given.secret || secret !== 'no') ? { ...given, replace: SECRET_MASK } : given;
  const { type: kind, text, key } = action;
  if (kind === 'press' && key && secret === 'yes') return { ...action, key: SECRET_MASK, secret: true };
  if (!text) return action;
  // The tracker masks the text of an action that is marked.
  if (action.secret || (kind === 'type' && secret === 'yes')) return { ...action, secret: true };
  return kind === 'type' && secret === 'unknown' ? { ...action, text: SECRET_MASK } : action;
}
