// `dialog` answers whichever kind of confirmation has opened, so that a batch can be planned without knowing which.
import type { Action } from '../../model/action.js';
import { answersTo } from '../../model/target/answer.js';
import { listed, targetFor } from '../../model/target/describe.js';
import { descendants } from '../../model/tree.js';
import { type ActionContext, ActionFailure } from './context.js';
import { revealed } from './revealed.js';
import { resolverOf } from './targets.js';

/** The button of the page's own dialog that gives the action's answer, as a target. None if nothing asks. */
export function answeringButton(
  context: ActionContext,
  { accept, text }: Action,
): { ref: string; target: string } | undefined {
  const resolver = resolverOf(context);
  const { before, name = '' } = context.feed.lastPress ?? {};
  const { root } = resolver.tree;
  const modal = resolver.tree.all(context.query.latest?.modal?.refs);
  const fresh = before ? revealed(before, root) : [...descendants(root)];
  const wasOpen =
    before !== undefined && [...descendants(before)].some((it) => modal.some(({ ref }) => ref === it.ref));
  const { meant, all } = answersTo(
    { modal, wasOpen, fresh, hasLoaded: before?.ref !== root.ref, pressed: name },
    accept ?? true,
  );
  if (all.length === 0) return undefined;
  const [only, other] = meant;
  if (text != null) throw new ActionFailure("the dialog is the page's own: type into its field, and then answer it");
  if (only && !other) return { ref: only.ref, target: targetFor(only, resolver) };
  throw new ActionFailure(`the page's dialog has no one such answer; click one of: ${listed(all, resolver)}`);
}
