import type { PageState } from '../../../model/state.js';
import { descendants } from '../../../model/tree.js';
import type { StepView } from '../../../model/view.js';
import type { ServedRun } from '../runs/served-run.js';
import { evaluationOf } from './evaluation.js';

/** What the last evaluation predicted would follow a step. With the step's page, refs get their names. */
export function predictionsAfter(step: number, run: ServedRun, page?: PageState): StepView['predictions'] {
  const predictions: StepView['predictions'] = {};
  for (const { mode, report } of evaluationOf(run).reports) {
    const prediction = report.steps.find((it) => it.step === step);
    if (!prediction) continue;
    const target = prediction.predicted_next_action?.target?.replace(/^@/, '');
    const node = page && [...descendants(page.tree)].find(({ ref }) => ref === target);
    predictions[mode] = { ...prediction, target_name: node?.name };
  }
  return predictions;
}
