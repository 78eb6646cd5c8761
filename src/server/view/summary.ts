import type { RunSummary } from '../../../model/view.js';
import type { ServedRun } from '../runs/served-run.js';

export function summaryOf({ id, manifest, steps, observations, reports, comparison }: ServedRun): RunSummary {
  const goal = manifest?.metadata?.goal;
  const summary: RunSummary = {
    id,
    goal: typeof goal === 'string' ? goal : undefined,
    model: manifest?.format_version ? manifest.settings.model : undefined,
    updated: steps.modified,
    screenshot: steps.entries.findLast(({ screenshot }) => screenshot)?.screenshot,
    steps: steps.entries.length,
    failed_steps: steps.entries.filter(({ ok }) => !ok).length,
    observed_steps: observations.entries.length,
    routes: { text_only: 0, crop_with_context: 0, full_screenshot: 0 },
    tokens: 0,
    baseline_tokens: 0,
    evals: {},
    comparison: comparison.value?.explanation,
  };
  for (const { cost } of observations.entries) {
    summary.routes[cost.route]++;
    summary.tokens += cost.tokens;
    summary.baseline_tokens += cost.baseline_tokens;
  }
  for (const { mode, stored } of reports) {
    if (!stored.value) continue;
    const { steps: scored, ...totals } = stored.value;
    // Release 0.1.0 stored a report even if the model had answered no step. That is no score.
    if (scored.length > 0 && scored.every(({ error }) => error)) continue;
    summary.evals[mode] = totals;
  }
  return summary;
}
