import { isScopedLook } from '../../model/action.js';
import type { DomDiff } from '../../model/diff.js';
import { noisyRefs } from '../../model/happening.js';
import type { TreeNode } from '../../model/tree.js';
import { followTrees, type StepTrees } from '../../model/tree-index.js';
import { corrections, glimpsesOf } from './delta/corrections.js';
import type { Step } from './delta/entry.js';
import { outdated } from './delta/index.js';
import { keyframe } from './keyframe.js';
import { Memory } from './memory.js';
import { budgetOf } from './passage.js';
import { type Scene, sceneOf } from './scene.js';
import {
  cheaperTelling,
  type Evidence,
  keyframeTelling,
  needsKeyframe,
  scopedTelling,
  type Telling,
} from './telling.js';

/** Tells one agent about one step after another, and remembers what it has told. */
export class Narrator {
  #trees: StepTrees | undefined;
  #memory: Memory | undefined;
  readonly #glimpses = new Map<string, TreeNode>();
  #hasBegun = false;
  #hasKeyframe = false;

  tell(evidence: Evidence, maxTokens: number): Telling {
    const { action, result } = evidence;
    const isLook = action.type === 'observe';
    const budget = budgetOf((isLook ? action.options?.maxTokens : undefined) ?? maxTokens);
    this.#trees = followTrees(this.#trees, evidence.before.state.tree, evidence.after.state.tree);
    const before = sceneOf(evidence.before.state, this.#trees.before);
    const after = sceneOf(evidence.after.state, this.#trees.after);
    if (!this.#hasBegun) this.#hasKeyframe = !isLook;
    this.#hasBegun = true;
    const step: Step = {
      before,
      after,
      memory: this.#memoryOf(before, budgetOf(maxTokens)),
      target: result.target?.ref,
      noisy: noisyRefs(evidence.between),
    };

    if (isScopedLook(action)) {
      const look = scopedTelling(evidence, step, budget);
      step.memory.note(look.text, after);
      for (const node of glimpsesOf(look.text.named, step)) this.#glimpses.set(node.ref, node);
      return look;
    }
    const { changes } = evidence.diff;
    const telling =
      this.#hasKeyframe && !needsKeyframe(evidence)
        ? cheaperTelling(evidence, [...changes, ...corrections(this.#glimpses.values(), changes, step)], step, budget)
        : keyframeTelling(evidence, step, budget);
    this.#remember(telling, evidence.diff, step);
    return telling;
  }

  /** A run that begins with an action, or that has lost steps, is taken to have shown the page before it. */
  #memoryOf(before: Scene, budget: number): Memory {
    if (this.#memory?.document === before.state.tree.ref && !before.state.positional_refs) return this.#memory;
    this.#memory = new Memory(before.state.tree.ref);
    if (this.#hasKeyframe) this.#memory.note(keyframe(before, budget), before);
    return this.#memory;
  }

  #remember({ kind, text }: Telling, diff: DomDiff, step: Step): void {
    this.#glimpses.clear();
    if (kind === 'keyframe') {
      this.#hasKeyframe = true;
      this.#memory = new Memory(step.after.state.tree.ref);
    } else {
      step.memory.rename(diff.successors ?? {});
      step.memory.forget(outdated(diff, step, text));
    }
    this.#memory?.note(text, step.after);
  }
}
