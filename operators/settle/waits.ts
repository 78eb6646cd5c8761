import type { Reason, Work } from '../../model/happening.js';

const MAX_REASONS = 10;

/** How long each piece of work has held a step open after its action. */
export class Waits {
  readonly #ms = new Map<string, number>();
  #since: number;

  constructor(actionEndedAt: number) {
    this.#since = actionEndedAt;
  }

  /** This work has been open from the last call until `time`. */
  note(work: readonly Work[], time: number): void {
    for (const rule of new Set(work.map(({ kind, detail }) => `${kind} ${detail}`)))
      this.#ms.set(rule, (this.#ms.get(rule) ?? 0) + time - this.#since);
    this.#since = time;
  }

  /** The longest first. */
  reasons(): Reason[] {
    const waits = [...this.#ms].sort(([, a], [, b]) => b - a).slice(0, MAX_REASONS);
    return waits.map(([rule, ms]) => ({ decision: 'waited', rule, ms }));
  }
}
