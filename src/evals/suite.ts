import type { EvalTotals, SuiteReport, SuiteRun } from '../../model/eval.js';
import type { SuiteEntry } from '../../sources/read-suite.js';
import { openRun } from '../../sources/run/run-files.js';
import { compareRun, type EvalOptions, evaluateRun } from './evaluate-run.js';
import { summaryOf, totalsOf } from './totals.js';

/** Evaluates one run of a suite, and stores the results in it. */
export async function evaluateEntry(
  entry: SuiteEntry,
  options: EvalOptions & { compare?: boolean },
): Promise<SuiteRun> {
  const { folder: run } = entry;
  // The run's own goal comes before its task's, in which secrets are not masked.
  const taskGoal = (await openRun(run)).manifest.metadata?.goal ? undefined : entry.goal;
  const withGoal = { ...options, goal: options.goal ?? taskGoal };
  if (!options.compare) return { run, report: await evaluateRun(run, withGoal) };
  const comparison = await compareRun(run, withGoal);
  return { run, report: comparison.compact, comparison };
}

export function suiteReportOf(runs: SuiteRun[]): SuiteReport {
  const compact = runs.flatMap(({ report }) => report?.steps ?? []);
  const baseline = runs.flatMap(({ comparison }) => comparison?.baseline.steps ?? []);
  const isCompared = runs.some(({ comparison }) => comparison);
  return {
    runs,
    failed_runs: runs.filter(({ error }) => error !== undefined).length,
    compact: totalsOf(compact),
    ...(isCompared && { baseline: totalsOf(baseline), summary: summaryOf(compact, baseline) }),
  };
}

/** Why the steps do not pass a gate, if they do not. An unanswered step counts against them, and so does having none. */
export function shortfall({ passed_steps, evaluated_steps }: EvalTotals, minAccuracy: number): string | undefined {
  if (evaluated_steps === 0) return 'no step was evaluated, so --min-accuracy is not met';
  if (passed_steps / evaluated_steps >= minAccuracy) return undefined;
  return `${passed_steps} of ${evaluated_steps} steps passed, which is below --min-accuracy ${minAccuracy}`;
}
