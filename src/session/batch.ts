import { type Action, asksForKeyframe } from '../../model/action.js';
import type { BatchPlace } from '../../model/batch.js';
import type { SourceEvent } from '../../model/event.js';
import type { BrowserEvent } from '../../model/happening.js';
import type { Driver } from './driver.js';
import { type Page, refsOf, surpriseIn, surpriseInJob } from './surprises.js';

const MAX_EVENTS = 200;

/** Follows the actions of one call, and decides as each step closes whether the next is still to be done. */
export class BatchRun {
  readonly #documents: Set<string | undefined>;
  readonly #unknownRefs: Set<string>;
  readonly #opens: boolean;
  /** A surprise that ends the batch once the looks that follow it, which do no harm, are done. */
  #surprise: string | undefined;
  /** In a job, why it did not go as planned. The last action has nothing to stop, but may still have gone wrong. */
  departure: string | undefined;
  #done = 0;
  #isStopped = false;
  #returnedTo: string | undefined;
  #before: Page | undefined;
  #events: BrowserEvent[] = [];
  #hasFailed = false;
  #inexactTarget: string | undefined;

  constructor(
    private readonly page: Driver,
    private readonly actions: readonly Action[],
    hasStepped: boolean,
    private readonly cancelled?: AbortSignal,
    /** For a job's steps. Its `reads` are recorded as waits, but foresee nothing. */
    private readonly job?: { reads: ReadonlySet<Action> },
  ) {
    const { query } = page.feed;
    this.#documents = new Set(page.source.tabs.map(({ main }) => main?.document));
    const first = actions[0] as Action;
    const isUnseen = !hasStepped && first.type === 'observe';
    this.#opens = isUnseen || asksForKeyframe(first);
    this.#unknownRefs = new Set(actions.flatMap(refsOf).filter((ref) => isUnseen || !query.wasIssued(ref)));
    this.#before = query.latest;
  }

  get kind(): 'batch' | 'job' {
    return this.job ? 'job' : 'batch';
  }

  get next(): Action | undefined {
    return this.#isStopped ? undefined : this.actions[this.#done];
  }

  /** Something other than a wait comes after the next action. */
  get isFollowed(): boolean {
    return this.job !== undefined || (this.actions[this.#done + 1]?.type ?? 'wait') !== 'wait';
  }

  get isLast(): boolean {
    return this.#hasFailed || this.#done + 1 === this.actions.length;
  }

  take(event: SourceEvent): void {
    if (event.type === 'action_started') this.#events = [];
    else if (event.type === 'browser' && this.#events.length < MAX_EVENTS) this.#events.push(event.event);
    else if (event.type === 'action_ended') {
      this.#inexactTarget = event.result.matched && event.result.target?.ref;
      this.#hasFailed = !event.result.ok && (event.action.type !== 'observe' || this.job !== undefined);
    } else if (event.type === 'checkpoint') {
      this.#before = event.snapshot.state;
      this.#isStopped = event.batch?.stopped !== undefined;
      this.#done++;
    }
  }

  /** For the step that is about to close. `read` is the page, unless it could not be read. */
  placeOf(read: Page | undefined, hasMissed = false): BatchPlace {
    this.#hasFailed ||= hasMissed;
    const messages = this.page.errors?.replies ?? [];
    const place: BatchPlace = {
      position: this.#done + 1,
      size: this.actions.length,
      ...(messages.length > 0 && { messages }),
      ...(this.page.errors?.found[0] && { refused: true }),
      ...(this.#opens && { opens: true }),
    };
    if (this.next?.type === 'back' || this.next?.type === 'forward') this.#noteReturn();
    const stopped = this.#whyStop(read);
    this.departure = stopped;
    return stopped === undefined || place.position === place.size ? place : { ...place, stopped };
  }

  /** The agent has read the page that it returns to, and a ref is carried there only if it means what it did. */
  #noteReturn(): void {
    const { source, feed } = this.page;
    const document = source.active?.main?.document;
    if (this.#documents.has(document)) return;
    this.#returnedTo = document;
    const refs = this.actions.slice(this.#done + 1).flatMap(refsOf);
    feed.push({ type: 'shown', refs: refs.filter((ref) => feed.query.holderOf(ref)) });
  }

  #whyStop(read: Page | undefined): string | undefined {
    const { source } = this.page;
    const left = this.actions.slice(this.#done + 1);
    if (left.length === 0 && !this.job) return undefined;
    if (this.#hasFailed) return 'it failed';
    if (this.cancelled?.aborted) return 'the call was cancelled';
    const after = read ?? (source.isHeldUp ? this.#before : undefined);
    if (!after) return 'the page could not be read';
    const document = source.active?.main?.document;
    const outcome = {
      before: this.#before ?? after,
      after,
      action: this.actions[this.#done] as Action,
      errors: this.page.errors?.found ?? [],
      inexactTarget: this.#inexactTarget,
      events: this.#events,
      pending: source.work,
      isHeldUp: source.isHeldUp,
      hasLoaded: !this.#documents.has(document),
      hasReturned: document === this.#returnedTo,
      unknownRefs: this.#unknownRefs,
      expected: [this.actions[this.#done]?.expect?.text ?? []].flat(),
    };
    const [next, ...others] = left.filter((it) => it.type !== 'observe' && !this.job?.reads.has(it));
    if (this.job) return surpriseInJob({ ...outcome, rest: next ? [next, ...others] : [] }, source.active?.url ?? '');
    if (!next) return undefined;
    this.#surprise ??= surpriseIn({ ...outcome, rest: [next, ...others] });
    return left[0] === next ? this.#surprise : undefined;
  }
}
