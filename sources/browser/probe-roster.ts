import { ignoreFailure } from './deadline.js';
import { FrameProbe } from './frame-probe.js';

type Context = Pick<FrameProbe, 'session' | 'frameId' | 'contextId'>;

/**
 * The probe of each frame in a tab. A frame that moves to another process has a context in both for a moment, and the
 * two are announced in either order. So the later one is used, and the other takes over if it outlives that.
 */
export class ProbeRoster {
  readonly probes = new Map<string, FrameProbe>();
  #contexts: Context[] = [];

  constructor(private readonly onGone: (probe: FrameProbe) => void) {}

  add(context: Context): void {
    const { session, frameId } = context;
    this.#contexts = [...this.#contexts.filter((it) => it.session !== session || it.frameId !== frameId), context];
    this.#use(frameId, context);
  }

  remove(test: (context: Context) => boolean): void {
    this.#contexts = this.#contexts.filter((context) => !test(context));
    for (const { frameId } of [...this.probes.values()].filter(test)) {
      const survivor = this.#contexts.findLast((context) => context.frameId === frameId);
      this.#use(frameId, survivor)?.call('resend').catch(ignoreFailure);
    }
  }

  #use(frameId: string, context: Context | undefined): FrameProbe | undefined {
    const old = this.probes.get(frameId);
    this.probes.delete(frameId);
    if (old) this.onGone(old);
    if (context) this.probes.set(frameId, new FrameProbe(context.session, frameId, context.contextId));
    return this.probes.get(frameId);
  }
}
