import { z } from 'zod';
import { type Action, RunnableAction } from '../../model/action.js';
import { InputError } from '../../model/errors.js';
import { validatedArgument } from '../../model/input/validate.js';
import { ActionFields, BROWSING_RULES, PAGE_ACTION_TYPES, toAction } from '../llm/action-choice.js';

export const AGENT_RULES = `${BROWSING_RULES}
A target may also be a name as printed, or a selector that starts with css=, role=, text= or xpath=.
Where "…" leaves something out, "observe" shows more: with a ref as target, that part; with text, where those words stand.
When the goal is reached answer "done", with any result that it asks for as text. If it cannot be, "give_up", and say why.`;

// A page could talk a model into sending it the user's files, so the agent has no upload.
const TYPES = [...PAGE_ACTION_TYPES.filter((type) => type !== 'upload'), 'observe', 'done', 'give_up'] as const;

export const AgentChoice = z.object({
  rationale: z.string().describe('one short sentence'),
  action: z.object({ type: z.enum(TYPES), ...ActionFields.shape }),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

/** The action to run. An `InputError` says, in words for the model, why there is none. */
export function runnable(type: Action['type'], fields: AgentChoice['action'], pageUrl: string): Action {
  if (type === 'observe') {
    const options = { ...(fields.target && { selector: fields.target }), ...(fields.text && { find: fields.text }) };
    return { type, options };
  }
  const action = validatedArgument(RunnableAction, toAction(type, fields), 'your last action was not run');
  if (action.url && (type === 'goto' || type === 'new_tab')) {
    const url = URL.canParse(action.url, pageUrl) ? new URL(action.url, pageUrl) : undefined;
    // For the same reason it cannot open file: or javascript: addresses.
    if (!/^https?:$/.test(url?.protocol ?? ''))
      throw new InputError('your last action was not run: url: it must start with http:// or https://');
    return { ...action, url: url?.href };
  }
  return action;
}
