import type { ComparisonSummary, EvalComparison, EvalReport } from '../../model/eval.js';
import { counted } from '../../operators/wording/node.js';
import { percent, range } from './figures.js';
import { summaryOf } from './totals.js';

export function comparisonOf(compact: EvalReport, baseline: EvalReport): EvalComparison {
  const summary = summaryOf(compact.steps, baseline.steps);
  const { run_id, predictor } = compact;
  return {
    run_id,
    predictor,
    compact,
    baseline,
    summary,
    verdict: verdictOf(summary),
    explanation: explained(summary),
  };
}

/** A tie at zero correct answers is not evidence of parity. */
function verdictOf({
  compact_accuracy,
  baseline_accuracy,
  accuracy_delta,
}: ComparisonSummary): EvalComparison['verdict'] {
  if (compact_accuracy === 0 && baseline_accuracy === 0) return 'inconclusive';
  if (accuracy_delta === 0) return 'compact_level';
  return accuracy_delta > 0 ? 'compact_ahead' : 'compact_behind';
}

export function explained(summary: ComparisonSummary): string {
  const { paired_steps, compact_accuracy, baseline_accuracy, accuracy_delta_interval, token_reduction_pct } = summary;
  if (paired_steps === 0) return 'No step was answered on both sides.';
  const accuracies = `${percent(compact_accuracy)} right from the compact context and ${percent(baseline_accuracy)} from the baseline`;
  const tokens = `${Math.abs(token_reduction_pct).toFixed(1)}% ${token_reduction_pct < 0 ? 'more' : 'fewer'} tokens`;
  return [
    `Over ${counted(paired_steps, 'step')} the predictor got ${accuracies}.`,
    `The 95% interval of the difference is ${range(accuracy_delta_interval)} points.`,
    `The compact context took ${tokens}.`,
  ].join(' ');
}
