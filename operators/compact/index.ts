import { defer, map } from 'rxjs';
import { leavesBaseline } from '../../model/batch.js';
import { InputError } from '../../model/errors.js';
import type { Observation } from '../../model/observation.js';
import { oneForOne } from '../../model/pacing.js';
import { stageOf } from '../../model/transition.js';
import type { StageOperator } from '../chain.js';
import { toObservation } from './observation.js';
import { Renderer } from './renderer.js';

export { type RenderedPage, renderPage } from './render-page.js';

export interface CompactOptions {
  /** The budget for an observation's text; 0 for none. By default each transition's `settings.max_tokens`. */
  maxTokens?: number;
}

/**
 * Turns each transition into the observation that the model reads. It needs `dom-diff` and `route` before it.
 *
 * It emits at once, one observation for each transition, and passes on completion and errors. Each subscription is one
 * agent: it remembers what that agent has been shown, and writes each delta against that.
 */
export function compact({ maxTokens }: CompactOptions = {}): StageOperator<'diff' | 'routing', never, Observation> {
  if (maxTokens !== undefined && !(Number.isInteger(maxTokens) && maxTokens >= 0)) {
    throw new InputError(`maxTokens must be a whole number, or 0 for no budget, not ${maxTokens}`);
  }
  return oneForOne((transitions) =>
    defer(() => {
      const renderer = new Renderer();
      let lastLook: { step: number; base: number } | undefined;
      return transitions.pipe(
        map((transition) => {
          const diff = stageOf(transition, 'diff', 'compact');
          const evidence = { ...transition, diff, routing: stageOf(transition, 'routing', 'compact') };
          const rendering = renderer.render(evidence, maxTokens ?? transition.settings.max_tokens);
          const { step } = transition;
          const base = lastLook?.step === step - 1 ? lastLook.base : step - 1;
          lastLook = leavesBaseline(transition) ? { step, base } : undefined;
          return toObservation(evidence, rendering, base);
        }),
      );
    }),
  );
}
