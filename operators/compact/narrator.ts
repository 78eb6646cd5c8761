import { asksForKeyframe, isScopedLook } from '../../model/action.js';
import type { DomDiff } from '../../model/diff.js';
import type { Routing } from '../../model/pixels.js';
import type { Transition } from '../../model/transition.js';
import { followTrees, type StepTrees } from '../../model/tree-index.js';
import { boilerplateOf } from './boilerplate.js';
import { allot } from './delta/allot.js';
import type { Step } from './delta/entry.js';
import { eventEntries } from './delta/events.js';
import { delta, outdated } from './delta/index.js';
import { fullViewCost, keyframe } from './keyframe.js';
import { scopedLook } from './look/index.js';
import { Memory } from './memory.js';
import { budgetOf, costOf, joined, type Passage, passage } from './passage.js';
import { type Scene, sceneOf } from './scene.js';
import { failureLines, noiseLines, pendingLines } from './status.js';
import type { StandIn } from './view/part.js';

/** What the agent is told about one step. */
export interface Telling {
  kind: 'keyframe' | 'delta' | 'scoped';
  text: Passage;
  /** A keyframe as it reads with nothing folded, if anything was. */
  unfolded?: Passage;
}

export type Evidence = Transition & { diff: DomDiff; routing: Routing };

/** Tells one agent about one step after another, and remembers what it has told. */
export class Narrator {
  #trees: StepTrees | undefined;
  #memory: Memory | undefined;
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
    };

    if (isScopedLook(action)) {
      const pictures = passage(...evidence.routing.lines);
      const text = result.ok
        ? joined([scopedLook(after, action.options ?? {}, budget - costOf(pictures), result.scope), pictures])
        : passage(...failureLines(result, budget));
      step.memory.note(text, after);
      return { kind: 'scoped', text };
    }
    const telling =
      this.#hasKeyframe && !needsKeyframe(evidence)
        ? cheaperTelling(evidence, step, budget)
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

function isNewPage({ diff, before, after }: Evidence): boolean {
  if (diff.changes.some(({ type }) => type === 'page_changed')) return true;
  return !after.state.positional_refs && before.state.tree.ref !== after.state.tree.ref;
}

function needsKeyframe(evidence: Evidence): boolean {
  return isNewPage(evidence) || asksForKeyframe(evidence.action);
}

/** The lines that go before and after the page's own, in a keyframe and in a delta alike. */
function frameOf({ result, between, routing }: Evidence, { after }: Step, budget: number): [Passage, Passage] {
  const closing = [
    ...noiseLines(between.noise, after),
    ...pendingLines(between.pending, after.state.url),
    ...routing.lines,
  ];
  return [passage(...failureLines(result, budget)), passage(...closing)];
}

function keyframeTelling(evidence: Evidence, step: Step, budget: number): Telling {
  const { before, after, memory } = step;
  const [opening, closing] = frameOf(evidence, step, budget);
  const left = budget - costOf(opening) - costOf(closing);
  const events = allot(eventEntries(evidence.diff.changes, after.state), left / 2, after.tree);
  const detail = evidence.action.type === 'observe' ? evidence.action.options?.detail : undefined;
  const write = (standIn?: StandIn): Passage =>
    joined([opening, events, keyframe(after, left - costOf(events), detail, standIn), closing]);

  const hasMovedOn = isNewPage(evidence) && evidence.action.type !== 'observe' && before.state.url !== after.state.url;
  const text = write(hasMovedOn ? boilerplateOf(before.state.tree, memory) : undefined);
  return { kind: 'keyframe', text, unfolded: text.recalled?.length ? write() : undefined };
}

function cheaperTelling(evidence: Evidence, step: Step, budget: number): Telling {
  const [opening, closing] = frameOf(evidence, step, budget);
  const body = delta(
    evidence.diff,
    step,
    budget - costOf(opening) - costOf(closing),
    evidence.action.type === 'scroll',
  );
  const text = joined([opening, body.lines.length > 0 ? body : passage(...quietLines(evidence)), closing]);
  if (body.lines.length > 0 && costOf(body) > fullViewCost(step.after.state)) {
    const whole = keyframeTelling(evidence, step, budget);
    if (costOf(whole.text) < costOf(text)) return whole;
  }
  return { kind: 'delta', text };
}

/** "No change" is said only when the tree, the pixels and the events all agree. */
function quietLines({ result, routing, pixels, between, diff, after }: Evidence): string[] {
  if (!result.ok || routing.lines.length > 0) return [];
  if (!(pixels?.checked ?? after.image)) return ['no change in the text; pixels unchecked'];
  if (routing.accounted < 1 || routing.images.length > 0) return ['no change in the text, but some pixels changed'];
  if (between.pending.length > 0) return ['no change yet'];
  if (diff.changes.some(({ type }) => type === 'selection_changed')) return ['no text selected'];
  return [diff.changes.some(({ type }) => type === 'focus_changed') ? 'no change but focus' : 'no change'];
}
