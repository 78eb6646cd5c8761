import type { PageState } from '../../../model/state.js';
import { descendants } from '../../../model/tree.js';
import type { StepView } from '../../../model/view.js';
import type { ServedRun } from '../runs/served-run.js';

/** What each stored report predicted would follow a step. With the step's page, refs get their names. */
export function predictionsAfter(step: number, { reports }: ServedRun, page?: PageState): StepView['predictions'] {
  const predictions: StepView['predictions'] = {};
  for (const { mode, stored } of reports) {
    const prediction = stored.value?.steps.find((it) => it.step === step);
    if (!prediction) continue;
    const target = prediction.predicted_next_action?.target?.replace(/^@/, '');
    const node = page && [...descendants(page.tree)].find(({ ref }) => ref === target);
    predictions[mode] = { ...prediction, target_name: node?.name };
  }
  return predictions;
}
