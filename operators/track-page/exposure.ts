import type { NearestFrame } from '../../model/capture.js';
import type { Secrets } from '../../model/secrets/secrets.js';

/**
 * Says whether a frame of an unknown moment is free of secrets. They cannot be painted over in it, since nobody knows
 * where they were then.
 */
export class Exposure {
  /** The open documents that have ever shown a secret. */
  readonly #documents = new Set<string>();
  /** No frame that came after this shows one. A page stays on screen for a while after it has closed. */
  #clearSince = 0;

  constructor(private readonly secrets: Secrets) {}

  noteShown(document: string): void {
    this.#documents.add(document);
    this.#clearSince = Number.POSITIVE_INFINITY;
  }

  noteClosed(document: string): void {
    this.#documents.delete(document);
  }

  /** The screen is known to show the open documents, and nothing older. */
  noteImage(time: number): void {
    if (this.#documents.size === 0) this.#clearSince = Math.min(this.#clearSince, time);
  }

  isClear({ time, isRead }: NearestFrame): boolean {
    return time > this.#clearSince && (isRead || !this.secrets.any);
  }
}
