import { isScopedLook } from '../../model/action.js';
import type { DomDiff } from '../../model/diff.js';
import { noisyRefs } from '../../model/happening.js';
import type { TreeNode } from '../../model/tree.js';
import { followTrees, type StepTrees } from '../../model/tree-index.js';
import { changedInLook, corrections } from './delta/corrections.js';
import type { Step } from './delta/entry.js';
import { outdated } from './delta/index.js';
import { keyframe } from './keyframe.js';
import { Memory } from './memory.js';
import { budgetOf } from './passage.js';
import {
  type Evidence,
  needsKeyframe,
  type Rendering,
  renderCheaper,
  renderKeyframe,
  renderScoped,
} from './rendering.js';
import { type Scene, sceneOf } from './scene.js';

/** Renders one agent's steps in order, and remembers what that agent has been shown. */
export class Renderer {
  #trees: StepTrees | undefined;
  #memory: Memory | undefined;
  readonly #shownInLooks = new Map<string, TreeNode>();
  #hasBegun = false;
  #hasKeyframe = false;

  render(evidence: Evidence, maxTokens: number): Rendering {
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
      const look = renderScoped(evidence, step, budget);
      step.memory.note(look.text, after);
      for (const node of changedInLook(look.text.named, step)) this.#shownInLooks.set(node.ref, node);
      return look;
    }
    const { changes } = evidence.diff;
    const rendering =
      this.#hasKeyframe && !needsKeyframe(evidence)
        ? renderCheaper(
            evidence,
            [...changes, ...corrections(this.#shownInLooks.values(), changes, step)],
            step,
            budget,
          )
        : renderKeyframe(evidence, step, budget);
    this.#remember(rendering, evidence.diff, step);
    return rendering;
  }

  /** A run that begins with an action, or that has lost steps, is taken to have shown the page before it. */
  #memoryOf(before: Scene, budget: number): Memory {
    if (this.#memory?.document === before.state.tree.ref && !before.state.positional_refs) return this.#memory;
    this.#memory = new Memory(before.state.tree.ref);
    if (this.#hasKeyframe) this.#memory.note(keyframe(before, budget), before);
    return this.#memory;
  }

  #remember({ kind, text }: Rendering, diff: DomDiff, step: Step): void {
    this.#shownInLooks.clear();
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
