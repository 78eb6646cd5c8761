import { tap } from 'rxjs';
import { InputError } from '../../model/errors.js';
import type { Observation } from '../../model/observation.js';
import { oneForOne } from '../../model/pacing.js';
import type { Transition } from '../../model/transition.js';
import { defaultChain } from '../../operators/built-in.js';
import { fromRun } from '../../sources/run/from-run.js';
import type { RunFiles } from '../../sources/run/run-files.js';
import { storedObservations, storesOurObservations } from '../../sources/run/stored-observations.js';
import type { ChainOperator } from '../session-options.js';

/** A step, and what the agent was told of it: nothing, if an operator dropped it. */
export interface ShownStep {
  transition: Transition;
  observation: Observation | undefined;
}

interface Options {
  through?: readonly ChainOperator[] | undefined;
  onWarning: (message: string) => void;
}

/** A run's steps with the observations that it stores. If it has none of ours, or a chain is given, it is replayed. */
export async function* shownSteps(
  folder: string,
  run: RunFiles,
  { through, onWarning }: Options,
): AsyncGenerator<ShownStep> {
  const isStored = !through && (await storesOurObservations(folder));
  const observations = isStored ? storedObservations(folder, run, onWarning) : replayed(folder, through);
  let unobserved = 0;
  try {
    let ahead = await observations.next();
    for await (const transition of fromRun(folder, { onWarning }).through([])) {
      while (!ahead.done && ahead.value.step < transition.step) ahead = await observations.next();
      const observation = !ahead.done && ahead.value.step === transition.step ? ahead.value : undefined;
      if (!observation) unobserved++;
      yield { transition, observation };
    }
  } finally {
    await observations.return(undefined);
  }
  if (isStored && unobserved > 0)
    onWarning(`${folder}: no observation is stored for ${unobserved} of its steps; bd-flow compact makes them`);
}

async function* replayed(
  folder: string,
  through: readonly ChainOperator[] = defaultChain(),
): AsyncGenerator<Observation> {
  const checked = tap((observation: Observation) => {
    if (observation?.llm_observation === undefined) throw new InputError('the chain must include compact');
  });
  // The steps are read a second time, and that reading gives the warnings.
  yield* fromRun(folder, { onWarning: () => {} }).through<Observation>([...through, oneForOne(checked)]);
}
