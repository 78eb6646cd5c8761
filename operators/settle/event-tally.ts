import type { BrowserEvent } from '../../model/happening.js';

const MAX_DISTINCT_EVENTS = 100;

/** Counts equal browser events as one, in the order in which each first came, up to a bound. */
export class EventTally {
  readonly #events = new Map<string, BrowserEvent>();
  #dropped = 0;

  add(event: BrowserEvent): void {
    const key = JSON.stringify(event);
    const known = this.#events.get(key);
    const isError = event.type.endsWith('_error') || (event.type === 'blocked' && event.what !== 'page');
    // A flood of errors must not push out a dialog or a download.
    const bound = isError ? MAX_DISTINCT_EVENTS : 2 * MAX_DISTINCT_EVENTS;
    if (known) this.#events.set(key, { ...known, count: (known.count ?? 1) + 1 });
    else if (this.#events.size < bound) this.#events.set(key, event);
    else this.#dropped++;
  }

  list(): BrowserEvent[] {
    const events = [...this.#events.values()];
    return this.#dropped > 0
      ? [...events, { type: 'notice', message: `${this.#dropped} more events were not kept` }]
      : events;
  }
}
