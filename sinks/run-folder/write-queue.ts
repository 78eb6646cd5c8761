import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeFailure } from './write-failure.js';

/** A step makes two writes, so the disk may fall 16 steps behind before it holds up the session. */
export const MAX_WAITING_WRITES = 32;
/** For a writer that cannot be held up, such as a watcher of someone else's browser. */
export const MAX_QUEUED_WRITES = 512;

/** Runs writes one after another. After one fails the rest are skipped, so what is on disk has no gaps. */
export class WriteQueue {
  readonly #folder: string;
  readonly #waiting: Promise<void>[] = [];
  #failure: Error | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Resolves as soon as the queue is within its bound, and rejects if an earlier write failed. */
  async add(write: () => Promise<void>): Promise<void> {
    if (this.#waiting.length >= MAX_QUEUED_WRITES)
      this.#failure ??= writeFailure(this.#folder, `the disk has fallen ${MAX_QUEUED_WRITES} writes behind`);
    if (this.#failure) throw this.#failure;
    this.#waiting.push(this.#runAfter(this.#waiting.at(-1), write));
    await this.#waiting.at(-1 - MAX_WAITING_WRITES);
    if (this.#failure) throw this.#failure;
  }

  async flush(): Promise<void> {
    await this.#waiting.at(-1);
    if (this.#failure) throw this.#failure;
  }

  async #runAfter(previous: Promise<void> | undefined, write: () => Promise<void>): Promise<void> {
    await previous;
    // Serialising a large tree takes a while; whoever waits for the step goes first.
    await nextTurn();
    try {
      if (!this.#failure) await write();
    } catch (cause) {
      this.#failure = writeFailure(this.#folder, cause);
    }
    this.#waiting.shift();
  }
}
