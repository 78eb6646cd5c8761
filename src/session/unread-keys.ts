import { type Action, expectationOf, RunnableAction } from '../../model/action.js';
import { likelyMeant } from '../../model/input/suggest.js';
import { quoted } from '../../model/text.js';

const FIELDS = Object.keys(RunnableAction.shape);

/** What may be the user's own note is let through. It may also be a slip, and a check that is not made must not go unsaid. */
export function* unreadKeyWarnings(action: Action): Generator<string> {
  const subject = `a ${action.type} action's`;
  if (action.expect != null && !expectationOf(action))
    yield `${subject} "expect" is not checked: that needs an object with only text, gone, url or no_errors`;
  const absent = FIELDS.filter((field) => !(field in action));
  for (const key of Object.keys(action)) {
    const meant = !FIELDS.includes(key) && likelyMeant(key, absent);
    if (meant) yield `${subject} ${quoted(key, 40)} has no effect: did you mean "${meant}"?`;
  }
}
