import { descendants, type TreeNode } from '../../model/tree.js';
import { Departures } from './delta/returns.js';
import type { Passage } from './passage.js';
import type { Scene } from './scene.js';

const CUT = /more characters in (\w+)$/g;

/** What the agent has been shown of one document since its last keyframe. */
export class Memory {
  readonly departures = new Departures();
  /** For each ref that was printed, whether it has also been on screen. */
  readonly #printed = new Map<string, boolean>();

  /** The refs of lines that were cut short. */
  readonly #cut = new Set<string>();
  #passages = 0;

  constructor(readonly document: string) {}

  /** Whether more has been printed since the keyframe. */
  get hasGrown(): boolean {
    return this.#passages > 1;
  }

  refs(): Set<string> {
    return new Set(this.#printed.keys());
  }

  wasPrintedWhole(ref: string): boolean {
    return this.#printed.has(ref) && !this.#cut.has(ref);
  }

  wasPrinted(ref: string): boolean {
    return this.#printed.has(ref);
  }

  wasSeenOnScreen(ref: string): boolean {
    return this.#printed.get(ref) === true;
  }

  note({ lines, named, recalled = [] }: Passage, { inView }: Scene): void {
    if (named.length > 0) this.#passages++;
    for (const line of lines) for (const [, ref = ''] of line.matchAll(CUT)) this.#cut.add(ref);
    const nodes = [named, ...recalled.map((root) => [...descendants(root)])].flat();
    for (const { ref } of nodes) this.#printed.set(ref, this.wasSeenOnScreen(ref) || inView.has(ref));
    for (const ref of inView) if (this.#printed.has(ref)) this.#printed.set(ref, true);
  }

  /** For what has gone, and for what changed without the agent being told how. */
  forget(nodes: Iterable<TreeNode>): void {
    for (const { ref } of nodes) this.#printed.delete(ref);
  }

  rename(successors: Record<string, string>): void {
    for (const [old, now] of Object.entries(successors)) {
      const onScreen = this.#printed.get(old);
      if (onScreen !== undefined) this.#printed.set(now, onScreen);
      this.#printed.delete(old);
    }
  }
}
