import type { ActionType } from '../../../model/action.js';
import type { Transient } from '../../../model/happening.js';
import type { RawChange, RawNode, RawTree } from '../raw-tree.js';
import { MotionDetector } from './motion.js';
import { NoiseDetector } from './noise.js';
import { RevertLog } from './reverts.js';
import { TransientLog } from './transients.js';

/** What the active tab does over time, which no two snapshots of it would show. */
export class History {
  readonly noise = new NoiseDetector();
  readonly motion = new MotionDetector();
  readonly #transients = new TransientLog();
  readonly #reverts = new RevertLog();
  #actions = 0;
  #idle = true;

  /** No action is under way. A wait or a look is none. */
  get idle(): boolean {
    return this.#idle;
  }

  noteAction(type: ActionType): void {
    this.#idle = type === 'wait' || type === 'observe';
    this.#transients.noteAction(type);
    if (this.#idle) return;
    this.#actions++;
    this.motion.noteAction();
  }

  noteDocument(tree: RawTree): void {
    this.#transients.noteDocument(tree);
  }

  /** Returns the nodes that have changed, come or gone, and are no noise. */
  note(changes: readonly RawChange[], time: number): RawNode[] {
    for (const change of changes) this.noise.note(change, { time, step: this.#actions, idle: this.#idle });
    this.#transients.note(changes, time);
    this.#reverts.note(changes, time);
    return changes
      .flatMap((change) => (change.kind === 'fields' ? [change.node] : [...change.added, ...change.removed]))
      .filter((node) => !this.noise.isNoise(node));
  }

  /** A step has ended, and the next action of its batch follows unseen. */
  noteMidBatch(): void {
    this.#transients.noteMidBatch();
  }

  /** Ends a step, and gives what has come and gone since the baseline. `isBaseline` starts that anew. */
  endStep(isBaseline: boolean): Transient[] {
    this.#idle = true;
    const gone = this.#transients.gone((node) => this.noise.isNoise(node), isBaseline);
    return [...gone, ...this.#reverts.reverted(isBaseline)];
  }
}
