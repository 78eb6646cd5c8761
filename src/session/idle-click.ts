import { type Subscription, skipWhile } from 'rxjs';
import type { Action, ActionResult } from '../../model/action.js';
import type { BatchPlace } from '../../model/batch.js';
import type { NoticeCode } from '../../model/happening.js';
import type { PageState } from '../../model/state.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { TreeIndex } from '../../model/tree-index.js';
import { described } from '../../operators/wording/node.js';
import type { Judge, LivePage, PlaceInBatch } from '../live/checkpoint.js';
import { isWriting } from './errors/step-errors.js';

interface Closers {
  judge: Judge;
  placeInBatch?: PlaceInBatch;
}

const CANCELLED = 'the page cancelled the click, so clicking it another way will not help';
/** A click gives these the focus, or draws on them, and need do no more. */
const QUIET_ROLES = new Set(['textbox', 'searchbox', 'spinbutton', 'combobox', 'slider', 'canvas', 'img', 'iframe']);

/**
 * Follows one step, and tells of a click that did nothing. Alone it reads "no change", but in a batch the other actions'
 * changes would hide it. It stops no batch: an action that needed it fails by itself.
 */
export class IdleClick {
  readonly #before: PageState | undefined;
  readonly #following: Subscription;
  readonly #startedAt = Date.now();
  #result: ActionResult | undefined;
  #hasEvents = false;

  constructor(
    private readonly page: LivePage,
    private readonly action: Action,
  ) {
    page.source.wasClickCancelled = false;
    this.#before = page.feed.query.latest;
    this.#following = page.feed.events$.pipe(skipWhile(({ type }) => type !== 'action_started')).subscribe({
      next: (event) => {
        if (event.type === 'action_ended') this.#result = event.result;
        else if (event.type === 'browser') this.#hasEvents = true;
      },
      // An error also fails the step.
      error: () => {},
    });
  }

  /** The same, with its word added once the step's outcome and its place in a batch are known. */
  tellingAfter({ judge, placeInBatch }: Closers): Closers {
    if (placeInBatch)
      return { judge, placeInBatch: (read, hasMissed) => this.#tell(read, placeInBatch(read, hasMissed)) };
    return {
      judge: (read) => {
        this.#tell(read, { position: 1, size: 1 });
        return judge(read);
      },
    };
  }

  stop(): void {
    this.#following.unsubscribe();
  }

  #tell(read: PageState | undefined, place: BatchPlace): BatchPlace {
    const [code, message] = (read && this.#notice(read, place)) ?? [];
    if (message) this.page.feed.push({ type: 'browser', event: { type: 'notice', code, message } });
    return place;
  }

  #notice(after: PageState, { position, size }: BatchPlace): [NoticeCode, string] | undefined {
    const { wasClickCancelled, work, hasUnawaited } = this.page.source;
    const { type } = this.action;
    const { ok, target } = this.#result ?? {};
    if (!ok)
      return wasClickCancelled && (type === 'check' || type === 'uncheck') ? ['no_effect', CANCELLED] : undefined;
    const isClick = type === 'click' || type === 'double_click';
    if (!isClick && type !== 'drag' && !(type === 'press' && wasClickCancelled)) return undefined;
    if (this.#hasEvents || work.length > 0 || hasUnawaited || !this.#before || !isSame(this.#before, after))
      return undefined;
    if (size === 1) return wasClickCancelled ? ['no_effect', CANCELLED] : undefined;
    if (type === 'drag')
      return target && !QUIET_ROLES.has(target.role)
        ? ['no_effect', `action ${position} (drag) changed no text or control`]
        : undefined;
    const which = `action ${position}${isClick && target ? ` (click on ${described(target)})` : ''}`;
    if (wasClickCancelled) return ['no_effect', `${which}: ${CANCELLED}`];
    if (!target) return undefined;
    if (target.role === 'text' && isPlainContent(after.tree, target.ref))
      return ['clicked_text', `action ${position} clicked plain text, not a control`];
    const node = [...descendants(after.tree)].find(({ ref }) => ref === target.ref);
    if (!node || needsNoChange(node)) return undefined;
    // A page that polls may show the outcome much later.
    const sent = this.page.source.active?.requestLog.exchanges.some(
      (it) => it.startedAt >= this.#startedAt && isWriting(it.logged.method),
    );
    return ['no_effect', `${which} changed no text or control${sent ? ' yet, but a request was sent' : ''}`];
  }
}

/** It is no control, and is in none. */
export function isPlainContent(root: TreeNode, ref: string): boolean {
  const tree = new TreeIndex(root);
  return ![...tree.lineage(tree.get(ref))].some(({ control }) => control);
}

function isSame(a: PageState, b: PageState): boolean {
  const hasScrolled = a.scroll.x !== b.scroll.x || a.scroll.y !== b.scroll.y;
  return a.tree === b.tree && a.url === b.url && a.selection === b.selection && !hasScrolled;
}

function needsNoChange({ role, selected, current, checked }: TreeNode): boolean {
  return QUIET_ROLES.has(role) || Boolean(selected || current) || (role === 'radio' && checked === true);
}
