import { InputError } from '../../model/errors.js';
import type { ContextMode } from '../../model/eval.js';
import { quoted } from '../../model/text.js';
import type { EpisodePlan } from './suite.js';

/** One playing of an episode, which makes one run. */
export interface Round extends EpisodePlan {
  seed: number;
  runId: string;
  /** What the agent is given. A script is given nothing. */
  context?: ContextMode;
}

/** Each plan with each seed, unless it has its own, and for the agent in each context. */
export function roundsOf(
  plans: readonly EpisodePlan[],
  seeds: readonly number[],
  contexts: readonly ContextMode[],
): Round[] {
  const rounds = plans.flatMap((plan) => {
    const ownSeeds = plan.seed === undefined ? seeds : [plan.seed];
    const ownContexts = plan.actions ? [undefined] : contexts;
    return ownSeeds.flatMap((seed) =>
      ownContexts.map((context) => {
        const parts =
          plan.runId === undefined
            ? ['miniwob', plan.task, seed, context]
            : [plan.runId, ownSeeds.length > 1 ? seed : undefined, ownContexts.length > 1 ? context : undefined];
        return { ...plan, seed, context, runId: parts.filter((part) => part !== undefined).join('-') };
      }),
    );
  });
  const ids = new Set<string>();
  for (const { runId } of rounds) {
    if (ids.has(runId))
      throw new InputError(`two episodes would be the run ${quoted(runId)}: give each its own run id`);
    ids.add(runId);
  }
  return rounds;
}
