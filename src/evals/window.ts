/** RxJS has no backpressure. This lets a source run only `size` values ahead of whoever calls `release`. */
export class Window {
  #free: number;
  #isClosed = false;
  #wake = (): void => {};

  constructor(size: number) {
    this.#free = size;
  }

  async *admit<Value>(values: AsyncIterable<Value>): AsyncGenerator<Value> {
    for await (const value of values) {
      this.#free--;
      yield value;
      if (this.#free <= 0 && !this.#isClosed)
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      if (this.#isClosed) return;
    }
  }

  release(): void {
    this.#free++;
    this.#wake();
  }

  /** Ends the source, so that it closes its files. */
  close(): void {
    this.#isClosed = true;
    this.#wake();
  }
}
