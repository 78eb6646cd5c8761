import type { Work } from '../../model/happening.js';
import {
  type ANNOUNCED,
  ASK,
  BEGIN,
  BUSY_CHANGED,
  DREW,
  IDLE_SEND,
  INPUT,
  IS_LOOP,
  IS_NO_LOOP,
  KNOWN_LOOP,
  MUTATED,
  type NO_NEWS,
  REPLY,
  STEP_FLAG,
  STOP,
  TREE_CHANGED,
  TREE_SAME,
  UNAWAITED,
  WORK,
} from './causes/channel.js';
import type { StepStart } from './causes/idle-work.js';
import { fadesNothing, isBriefMove, isColourTransition } from './fades.js';
import { tagOf } from './flat-tree.js';
import { INPUT_KIND_EVENTS, inputKindOf } from './input-kind.js';
import type { Cause } from './protocol.js';

/** An animation with longer than this to run is a countdown or a decoration, not a step on the way to a result. */
const MAX_ANIMATION_MS = 3000;
const BRIEF_MS = 60;
const POLL_MS = 8;
/** A child that inherits its colour starts a transition of its own when its parent's ends. */
const MAX_FINISHING_ROUNDS = 4;

/** What a change to the page comes to. An age that moves on is `no news`, and no reason to wait for its timer. */
export type Significance = typeof MUTATED | typeof NO_NEWS | typeof ANNOUNCED;

export interface WorkHost {
  channel: string;
  signal: AbortSignal;
  /** Someone else drives the page, and must find it untouched. */
  isWatching: boolean;
  roots(): (Document | ShadowRoot)[];
  /** Whether background work last restyled the element or an ancestor. */
  restyledBySelf(element: Element): boolean;
  report(work: Work[]): void;
  reportLoop(signature: string, isLoop: boolean): void;
  reportIdleSend(): void;
}

/** The work that the current step has started in this document: animations, and what the page's own world reports. */
export class WorkReporter {
  #background = new WeakSet<Animation>();
  readonly #awaited = new WeakSet<Animation>();
  #reply: string | undefined;
  #reportTimer: number | undefined;
  #begun = false;
  #isFollowed = false;
  #own: Work[] = [];

  constructor(private readonly host: WorkHost) {
    const { channel, signal } = host;
    const onReply = (event: Event): void => {
      this.#reply = (event as CustomEvent<string>).detail;
    };
    performance.addEventListener(channel + REPLY, onReply, { signal });
    performance.addEventListener(channel + BUSY_CHANGED, () => this.#onScriptWork(), { signal });
    for (const name of [IS_LOOP, IS_NO_LOOP]) {
      const onVerdict = (event: Event): void =>
        host.reportLoop((event as CustomEvent<string>).detail, name === IS_LOOP);
      performance.addEventListener(channel + name, onVerdict, { signal });
    }
    performance.addEventListener(channel + IDLE_SEND, () => host.reportIdleSend(), { signal });
    const onInput = (event: Event): void => {
      const kind = inputKindOf(event);
      if (kind) this.#tell(INPUT, kind);
    };
    for (const type of INPUT_KIND_EVENTS) addEventListener(type, onInput, { capture: true, signal });
    for (const type of ['DOMContentLoaded', 'load']) addEventListener(type, () => this.#reportSoon(), { signal });
  }

  begin(start: Partial<StepStart> = {}): void {
    this.#begun = true;
    this.#isFollowed = start.isFollowed === true;
    this.#own = [];
    for (const [flag, isSet] of Object.entries(start)) if (isSet) this.#tell(STEP_FLAG, flag);
    this.#ask(BEGIN);
    this.#background = new WeakSet(this.#animations());
  }

  /** Holds the current step for work of the probe's own. */
  waitFor(detail: string, done: Promise<void>): void {
    this.#own = [{ kind: 'script', detail }];
    void done.then(() => {
      this.#own = [];
      this.report();
    });
  }

  /** Whether a step has started since the document did. */
  get begun(): boolean {
    return this.#begun;
  }

  /** Has the page's own world put its timers and requests back as they were. */
  release(): void {
    this.#ask(STOP);
  }

  /** Who is running just now, and has changed the page. */
  cause(change: Significance = MUTATED): Cause {
    return (this.#ask(change) as Cause | undefined) ?? 'unknown';
  }

  /** Who is running just now, and has drawn on a canvas. */
  causeOfDrawing(): Cause {
    return (this.#ask(DREW) as Cause | undefined) ?? 'unknown';
  }

  /** Whether the step has started work that it does not wait for, since that has changed nothing before. */
  get hasUnawaited(): boolean {
    return this.#ask(UNAWAITED) === UNAWAITED;
  }

  /** Takes the animations that the step need not sit through to their end, and says whether there were any. */
  finishAnimations(): boolean {
    for (let round = 0; round < MAX_FINISHING_ROUNDS; round++) {
      const running = this.#ownAnimations().filter(({ animation }) => this.#canFinish(animation));
      if (running.length === 0) return round > 0;
      for (const { animation } of running) animation.finish();
    }
    return true;
  }

  noteTree(hasChanged: boolean): void {
    this.#ask(hasChanged ? TREE_CHANGED : TREE_SAME);
  }

  knowLoops(signatures: readonly string[]): void {
    for (const signature of signatures) this.#tell(KNOWN_LOOP, signature);
  }

  /** Tells Node all that is pending, and returns whether there is any. */
  report(): boolean {
    // Later steps do not wait again for a picture that never loads, or a document that never ends.
    const isLoaded = this.#begun || document.readyState === 'complete';
    const loading: Work[] = isLoaded ? [] : [{ kind: 'navigation', detail: location.href }];
    const work = [...loading, ...this.#own, ...this.#scriptWork(), ...this.#animationWork()];
    this.host.report(work);
    return work.length > 0;
  }

  /**
   * Waits in the middle of an action for what it has started so far, and says whether that is over. `brief` work is
   * what a page puts off by a moment, as a mask does its placing of the caret. `drawing` also has its requests.
   */
  async settled(maxMs: number, which: 'brief' | 'drawing' | 'all'): Promise<boolean> {
    const isBrief = ({ kind, detail }: Work): boolean =>
      kind === 'script' ||
      (kind === 'request' && which === 'drawing') ||
      (kind === 'timer' && Number.parseInt(detail, 10) <= BRIEF_MS);
    const isBusy = (): boolean =>
      which !== 'all' ? this.#scriptWork().some(isBrief) : this.#scriptWork().length + this.#animationWork().length > 0;
    const deadline = performance.now() + maxMs;
    for (let pause = 0; pause === 0 || isBusy(); pause = POLL_MS) {
      if (pause > 0 && performance.now() > deadline) return false;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    return true;
  }

  /** The elements under an animation that the step does not wait for. */
  animated(): Map<Element, 'endless' | 'unsteady'> {
    const animated = new Map<Element, 'endless' | 'unsteady'>();
    for (const animation of this.#animations()) {
      const inner = targetOf(animation);
      // The layout lists an SVG image, not its shapes.
      const target = (inner instanceof SVGElement && inner.ownerSVGElement) || inner;
      if (target && !animated.has(target)) animated.set(target, 'unsteady');
      if (target && remainingMs(animation) === Number.POSITIVE_INFINITY) animated.set(target, 'endless');
    }
    return animated;
  }

  #onScriptWork(): void {
    const work = this.#scriptWork();
    // Listing animations forces a style pass, which must not happen in the middle of the page's own script.
    if (work.length > 0) this.host.report(work);
    else this.report();
  }

  #scriptWork(): Work[] {
    const lines = this.#ask(WORK)?.split('\n') ?? [];
    return lines.filter(Boolean).map((line) => {
      const [kind, detail = ''] = line.split('\t');
      return { kind: kind as Work['kind'], detail };
    });
  }

  #ownAnimations(): { animation: Animation; target: Element }[] {
    return this.#animations().flatMap((animation) => {
      const target = targetOf(animation);
      if (!target || this.#background.has(animation) || !endsSoon(animation) || this.host.restyledBySelf(target))
        return [];
      return { animation, target };
    });
  }

  #canFinish(animation: Animation): boolean {
    return !this.host.isWatching && (isColourTransition(animation) || (this.#isFollowed && isBriefMove(animation)));
  }

  #animationWork(): Work[] {
    return this.#ownAnimations().flatMap(({ animation, target }) => {
      if (this.#canFinish(animation) || fadesNothing(animation, target)) return [];
      if (!this.#awaited.has(animation)) {
        this.#awaited.add(animation);
        // A timer, because an animation on an element that is removed or paused may never say that it has ended.
        setTimeout(
          () => {
            this.#awaited.delete(animation);
            this.#reportSoon();
          },
          Math.min(remainingMs(animation), 250),
        );
      }
      return [{ kind: 'animation' as const, detail: tagOf(target) }];
    });
  }

  #reportSoon(): void {
    this.#reportTimer ??= setTimeout(() => {
      this.#reportTimer = undefined;
      this.report();
    });
  }

  #animations(): Animation[] {
    const all = this.host.roots().flatMap((root) => root.getAnimations());
    return all.filter(({ playState, timeline }) => playState === 'running' && timeline instanceof DocumentTimeline);
  }

  #ask(question: string): string | undefined {
    this.#reply = undefined;
    this.#tell(ASK, question);
    return this.#reply;
  }

  #tell(name: string, detail: string): void {
    performance.dispatchEvent(new CustomEvent(this.host.channel + name, { detail }));
  }
}

function targetOf({ effect }: Animation): Element | undefined {
  return effect instanceof KeyframeEffect ? (effect.target ?? undefined) : undefined;
}

function remainingMs({ effect, currentTime, playbackRate }: Animation): number {
  const end = Number(effect?.getComputedTiming().endTime ?? 0);
  return (playbackRate < 0 ? Number(currentTime) : end - Number(currentTime)) / Math.abs(playbackRate);
}

function endsSoon(animation: Animation): boolean {
  return remainingMs(animation) <= MAX_ANIMATION_MS;
}
