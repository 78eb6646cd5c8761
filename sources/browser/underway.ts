/** Tasks that have begun and not ended. */
export class Underway {
  readonly #tasks = new Set<Promise<unknown>>();

  track<Value>(task: Promise<Value>): Promise<Value> {
    const tracked = task.finally(() => this.#tasks.delete(tracked));
    this.#tasks.add(tracked);
    return tracked;
  }

  /** Resolves once those that are under way now have ended, well or not. */
  ended(): Promise<unknown> {
    return Promise.allSettled(this.#tasks);
  }
}
