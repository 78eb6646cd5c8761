import type { Action, ActionType } from '../../model/action.js';
import { strictly } from '../../model/target/strict.js';
import { parseTarget, refsInTarget } from '../../model/target/syntax.js';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import type { ActionContext } from '../actions/context.js';
import { hasLastTry, lastTry } from '../actions/last-try.js';
import { answeringButton } from '../actions/page-dialog.js';
import { PERFORMERS, type Performer, perform } from '../actions/perform.js';
import { Unreachable } from '../actions/pointer.js';
import { resolverOf } from '../actions/targets.js';
import { isShownInTheEnd, Overdue, waitForTarget, waitOutSpinner, waitOutSplash } from '../actions/wait.js';
import type { Judge } from '../live/checkpoint.js';

/** These do nothing to a target that the pointer cannot reach. */
const ONE_GESTURE = new Set<ActionType>(['click', 'double_click', 'hover', 'check', 'uncheck']);

/** Carries out one step's action on a page that may not be ready for it yet. */
export class Attempts {
  #overdue: Overdue | undefined;

  constructor(
    private readonly plainContext: () => ActionContext,
    private readonly action: Action,
    private readonly place: 'alone' | 'batch' | 'job',
  ) {}

  private readonly newContext = (): ActionContext => {
    const context = this.plainContext();
    const names = this.action.whole_names;
    if (!names) return context;
    // The tree is masked, and a name may hold a secret.
    context.wholeNames = [...names, ...names.map((it) => context.query.mask(it))];
    context.narrowed = (target) => strictly(target, context.wholeNames);
    return context;
  };

  get isOverdue(): boolean {
    return this.#overdue !== undefined;
  }

  /** `onRetry` is called when the time so far went on waiting for the page. */
  async perform(performer: Performer | undefined, onRetry: () => void): ReturnType<typeof perform> {
    const { action, newContext } = this;
    if (action.type === 'wait') return perform(newContext(), action, this.#puttingOffFailure(performer));
    if (action.type === 'observe' && this.place !== 'alone') await waitOutSplash(newContext()).catch(ignoreFailure);
    const context = newContext();
    if (action.type === 'dialog' && this.place !== 'job' && context.source.active && !context.source.active.dialog)
      return this.#answerPage(context);
    const isLeaving = context.source.active?.leavingFor !== undefined;
    let wasUnreachable = false;
    const noting: Performer = (...given) =>
      (performer ?? PERFORMERS[action.type])(...given).catch((error: unknown) => {
        wasUnreachable = error instanceof Unreachable;
        throw error;
      });
    const once = (on: ActionContext): ReturnType<typeof perform> => perform(on, action, noting);
    const again = async (isReady: Promise<boolean>): Promise<void> => {
      if (!(await isReady.catch(ignoreFailure))) return;
      onRetry();
      done = await once(newContext());
    };
    let done = await once(context);
    const { ok, code, target: touched } = done.result;
    // Once it has a target, the action may have done something.
    if (!ok && !touched && (code === 'no_target' || isLeaving) && isNamed(action.target))
      await again(waitForTarget(newContext(), action.target));
    const isMissing = done.result.code === 'no_target' && !done.result.target;
    const isBlocked = !done.result.ok && wasUnreachable && isBehindModal(newContext(), done.result.target?.ref);
    if ((isMissing || isBlocked) && hasLastTry(action)) {
      const last = await perform(newContext(), action, (on, given) => lastTry(on, given, noting));
      if (isMissing || last.result.code !== 'no_target') done = last;
    }
    if (wasUnreachable && !done.result.ok && ONE_GESTURE.has(action.type)) await again(waitOutSpinner(newContext()));
    return done;
  }

  /** A wait that ran out of time is judged by the page that its observation shows. */
  readonly judge: Judge = (read) =>
    this.#overdue && !(read && isShownInTheEnd(this.newContext(), this.action, read))
      ? this.newContext().query.mask(this.#overdue.message)
      : undefined;

  /** It is recorded as the click that it comes to, so that a replay or an export does the same. */
  async #answerPage(context: ActionContext): ReturnType<typeof perform> {
    const { action } = this;
    const { expect, metadata } = action;
    const rest = { ...(expect && { expect }), ...(metadata && { metadata }) };
    let button: ReturnType<typeof answeringButton>;
    try {
      button = answeringButton(context, action);
    } catch (error) {
      return perform(context, action, () => Promise.reject(error));
    }
    context.matched = button?.target;
    if (button) return perform(context, { type: 'click', target: button.ref, ...rest });
    if (this.place === 'alone') return perform(context, action);
    // A plan may well provide for a confirmation that does not come.
    const message = 'no dialog had opened, so none was answered';
    context.feed.push({ type: 'browser', event: { type: 'notice', code: 'no_effect', message } });
    return perform(context, { type: 'wait', amount: 0, ...rest });
  }

  #puttingOffFailure(performer = PERFORMERS.wait): Performer {
    return (context, action) =>
      performer(context, action).catch((error: unknown) => {
        if (!(error instanceof Overdue)) throw error;
        this.#overdue = error;
      });
  }
}

function isBehindModal(context: ActionContext, ref: string | undefined): boolean {
  if (!ref || !context.query.latest?.modal || !context.source.active || !context.feed.tree(context.tab)) return false;
  const resolver = resolverOf(context);
  return resolver.tree.all([ref]).some((node) => resolver.isBlocked(node));
}

/** What a ref stands for has been on the page, and so is not on its way. */
function isNamed(target: Action['target']): target is string {
  const parsed = target ? parseTarget(target) : undefined;
  return parsed !== undefined && parsed.kind !== 'ref' && refsInTarget(parsed).length === 0;
}
