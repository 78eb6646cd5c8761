import type { ComparisonSummary, EvalStep, EvalTotals } from '../../model/eval.js';
import { totalUsage } from '../llm/usage.js';
import { pairedInterval, reductionPct, rounded, share, shareInterval } from './statistics.js';

function sumOf(
  steps: readonly EvalStep[],
  field: 'context_tokens' | 'compact_tokens' | 'baseline_tokens' | 'reduction_pct',
): number {
  return steps.reduce((sum, step) => sum + step[field], 0);
}

export function totalsOf(steps: readonly EvalStep[]): EvalTotals {
  const count = (test: (step: EvalStep) => boolean): number => steps.filter(test).length;
  const [passed, answered] = [count(({ passed }) => passed), count(({ error }) => error === null)];
  const [sufficient, targeted] = [count((step) => step.sufficient === true), count((step) => step.sufficient !== null)];
  return {
    evaluated_steps: steps.length,
    passed_steps: passed,
    error_steps: steps.length - answered,
    next_action_accuracy: share(passed, answered),
    accuracy_interval: shareInterval(passed, answered),
    targeted_steps: targeted,
    sufficient_steps: sufficient,
    sufficiency: targeted === 0 ? null : share(sufficient, targeted),
    sufficiency_interval: shareInterval(sufficient, targeted),
    context_tokens: sumOf(steps, 'context_tokens'),
    compact_tokens: sumOf(steps, 'compact_tokens'),
    baseline_tokens: sumOf(steps, 'baseline_tokens'),
    avg_reduction_pct: rounded(sumOf(steps, 'reduction_pct') / Math.max(1, steps.length), 2),
    usage: totalUsage(steps.map(({ usage }) => usage)),
  };
}

/** The two lists are the same steps, in the same order. */
export function summaryOf(compact: readonly EvalStep[], baseline: readonly EvalStep[]): ComparisonSummary {
  const pairs = compact.flatMap(({ error, passed }, at) =>
    error === null && baseline[at]?.error === null ? { ours: passed, theirs: baseline[at].passed } : [],
  );
  const both = pairs.filter(({ ours, theirs }) => ours && theirs).length;
  const onlyOurs = pairs.filter(({ ours }) => ours).length - both;
  const onlyTheirs = pairs.filter(({ theirs }) => theirs).length - both;
  const [compact_tokens, baseline_tokens] = [sumOf(compact, 'context_tokens'), sumOf(baseline, 'context_tokens')];
  return {
    paired_steps: pairs.length,
    compact_accuracy: share(both + onlyOurs, pairs.length),
    baseline_accuracy: share(both + onlyTheirs, pairs.length),
    accuracy_delta: share(onlyOurs - onlyTheirs, pairs.length),
    accuracy_delta_interval: pairedInterval(onlyOurs, onlyTheirs, pairs.length),
    compact_tokens,
    baseline_tokens,
    token_savings: baseline_tokens - compact_tokens,
    token_reduction_pct: reductionPct(compact_tokens, baseline_tokens),
  };
}
