/** What is not in the cache costs this much, since writing it there is charged too. */
const UNCACHED_PRICE = 1.25;

/** In tokens: what a fold at a keyframe would drop, and what it would have to send uncached. */
export interface Fold {
  dropped: number;
  /** The lines that stand for the dropped steps. */
  lines: number;
  /** The keyframe as it stands alone, and as it reads after the earlier pages. */
  whole: number;
  brief: number;
}

/**
 * Decides when earlier pages are no longer worth keeping. Keeping them costs a little at every request, and dropping
 * them costs much once. Nobody knows how long a task will run, so they go when the one has added up to the other.
 */
export class FoldRule {
  #paid = 0;
  #saved = 0;
  #spare = 0;

  constructor(private readonly cachedPrice: number) {}

  /** A request follows each observation. */
  noteRequest(): void {
    this.#paid += this.cachedPrice * this.#spare;
  }

  /** Call at each keyframe. The pages to come are taken to save as much as those so far, and to need one page again. */
  isDue({ dropped, lines, whole, brief }: Fold): boolean {
    this.#saved += whole - brief;
    this.#spare = Math.max(0, dropped - lines - (whole - brief));
    const price = UNCACHED_PRICE * (lines + this.#saved + whole);
    return this.cachedPrice >= 1 ? this.#spare > 0 : this.#paid + this.cachedPrice * this.#spare > price;
  }

  reset(): void {
    [this.#paid, this.#saved, this.#spare] = [0, 0, 0];
  }
}
