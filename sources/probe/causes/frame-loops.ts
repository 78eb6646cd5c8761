// Runs in the page's own world, where any built-in may be replaced later: it keeps to plain objects and operators.

/** A place in the page's code that asks for an animation frame. */
interface Loop {
  /** It has gone on asking, with nothing to show, for as long as any timer is waited for. */
  isEndless: boolean;
  /** The longest that it has been quiet and then changed something. */
  longestPause: number;
}

/** The frames that one place has asked for, each from the one before. */
export interface FrameRun {
  loop: Loop;
  since: number;
}

const MAX_LOOPS = 200;
const create = Object.create;

/** Learns which loops of animation frames only watch, as one that keeps a popover beside its button does. */
export class FrameLoops {
  #loops: Record<string, Loop> = create(null);
  #count = 0;
  #lastEffectAt = 0;

  constructor(private readonly maxQuietMs: number) {}

  /** `parent` is the run that led to the asking task. Nothing once there are too many, and those are waited for. */
  runOf(where: string, parent: FrameRun | undefined, now: number): FrameRun | undefined {
    if (!(where in this.#loops) && this.#count++ < MAX_LOOPS)
      this.#loops[where] = { isEndless: false, longestPause: 0 };
    const loop = this.#loops[where];
    return loop && (parent?.loop === loop ? parent : { loop, since: now });
  }

  /** Something has changed that may show. An animation that pauses is waited for through such a pause next time. */
  noteEffect(by: FrameRun | undefined, now: number): void {
    const pause = by ? this.#quietMs(by, now) : 0;
    if (by && pause > by.loop.longestPause && pause < this.maxQuietMs) by.loop.longestPause = pause;
    this.#lastEffectAt = now;
  }

  /** Of a frame that is not its run's first. `unawaited`: it is left sooner than a timer would be. */
  verdictOn(run: FrameRun, now: number): 'awaited' | 'unawaited' | 'endless' {
    const quietMs = this.#quietMs(run, now);
    if (quietMs < this.maxQuietMs)
      return run.loop.isEndless && quietMs >= 2 * run.loop.longestPause ? 'unawaited' : 'awaited';
    run.loop.isEndless = true;
    return 'endless';
  }

  #quietMs({ since }: FrameRun, now: number): number {
    return now - (since > this.#lastEffectAt ? since : this.#lastEffectAt);
  }
}
