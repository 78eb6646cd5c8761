const MAX_ORIGINS = 50;
const MAX_TIMERS = 200;
const MAX_SIGNATURE_CHARS = 4000;

/** For each origin, the timers that only ever start themselves again, so that its next page need not show that anew. */
export class IdleLoops {
  readonly #ofOrigin = new Map<string, Map<string, boolean>>();

  /** A timer that was useful on any page is never taken for an idle loop. */
  note(url: string, signature: string, isLoop: boolean): void {
    const origin = originOf(url);
    if (!origin || signature.length > MAX_SIGNATURE_CHARS) return;
    const timers = this.#ofOrigin.get(origin) ?? new Map<string, boolean>();
    if (timers.size < MAX_TIMERS || timers.has(signature))
      timers.set(signature, isLoop && timers.get(signature) !== false);
    this.#ofOrigin.delete(origin);
    this.#ofOrigin.set(origin, timers);
    const [oldest = ''] = this.#ofOrigin.keys();
    if (this.#ofOrigin.size > MAX_ORIGINS) this.#ofOrigin.delete(oldest);
  }

  of(url: string): string[] {
    return [...(this.#ofOrigin.get(originOf(url) ?? '') ?? [])].flatMap(([signature, isLoop]) =>
      isLoop ? signature : [],
    );
  }
}

function originOf(url: string): string | undefined {
  return /^https?:/.test(url) ? new URL(url).origin : undefined;
}
