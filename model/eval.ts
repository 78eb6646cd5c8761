import { z } from 'zod';
import { Action } from './action.js';
import { Route } from './pixels.js';

export const PredictorName = z.enum(['heuristic', 'llm']);
export type PredictorName = z.infer<typeof PredictorName>;

export const BaselineMode = z.enum(['full_state', 'vision_full_state']);
export type BaselineMode = z.infer<typeof BaselineMode>;

/** What a model is given of the page: our observations, or the whole page, with or without a screenshot. */
export const ContextMode = z.enum(['compact', ...BaselineMode.options]);
export type ContextMode = z.infer<typeof ContextMode>;

export const REPORT_FILES: Record<ContextMode, string> = {
  compact: 'eval_report.json',
  full_state: 'eval_full_state_report.json',
  vision_full_state: 'eval_vision_full_state_report.json',
};
export const COMPARISON_FILE = 'eval_comparison.json';
export const SUMMARY_FILE = 'eval_summary.md';

/** A 95% confidence interval. */
const Interval = z.tuple([z.number(), z.number()]);
export type Interval = z.infer<typeof Interval>;

/** Tokens as the model's server counted them. */
export const Usage = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number(),
  /** The input tokens that were written to the prompt cache, which costs extra. Absent if there were none. */
  cache_write_tokens: z.number().optional(),
  output_tokens: z.number(),
});
export type Usage = z.infer<typeof Usage>;

/** Each is a whole context, with its keyframe, history and images. `context_tokens` is the one that was given. */
const TokenCounts = z.object({ context_tokens: z.number(), compact_tokens: z.number(), baseline_tokens: z.number() });
export type TokenCounts = z.infer<typeof TokenCounts>;

/** The prediction of the action that followed `step`. */
export const EvalStep = z.object({
  step: z.number().int(),
  expected_next_action: Action,
  predicted_next_action: Action.nullable(),
  passed: z.boolean(),
  match_reason: z.string(),
  rationale: z.string(),
  /** Why the predictor gave no answer. That is not a wrong answer. */
  error: z.string().nullable(),
  /** Whether the context showed the action's target with a live ref; null if the action has no known target. */
  sufficient: z.boolean().nullable(),
  sufficiency_reason: z.string(),
  /** Null if the step has no observation. */
  route: Route.nullable(),
  ...TokenCounts.shape,
  reduction_pct: z.number(),
  usage: Usage.nullable(),
  /** The answer, and so its usage, is from an earlier call. */
  cached: z.boolean(),
});
export type EvalStep = z.infer<typeof EvalStep>;

/** The figures of any set of steps: a run's, or a suite's. */
export const EvalTotals = z.object({
  evaluated_steps: z.number().int(),
  passed_steps: z.number().int(),
  error_steps: z.number().int(),
  /** Of the steps that were answered, from 0 to 1; 0 if none was. */
  next_action_accuracy: z.number(),
  accuracy_interval: Interval,
  targeted_steps: z.number().int(),
  sufficient_steps: z.number().int(),
  /** Of the steps whose next action has a target; null if none has. */
  sufficiency: z.number().nullable(),
  sufficiency_interval: Interval,
  ...TokenCounts.shape,
  avg_reduction_pct: z.number(),
  usage: Usage.nullable(),
});
export type EvalTotals = z.infer<typeof EvalTotals>;

export const EvalReport = z.object({
  run_id: z.string(),
  goal: z.string().nullable(),
  predictor: PredictorName,
  /** The model whose image prices are used, and that the `llm` predictor asked. */
  model: z.string(),
  context_mode: ContextMode,
  /** What `baseline_tokens` counts. */
  baseline_context_mode: BaselineMode,
  ...EvalTotals.shape,
  steps: z.array(EvalStep),
});
export type EvalReport = z.infer<typeof EvalReport>;

/** The accuracies are over the `paired_steps`, which both sides answered. */
export const ComparisonSummary = z.object({
  paired_steps: z.number().int(),
  compact_accuracy: z.number(),
  baseline_accuracy: z.number(),
  accuracy_delta: z.number(),
  accuracy_delta_interval: Interval,
  compact_tokens: z.number(),
  baseline_tokens: z.number(),
  token_savings: z.number(),
  token_reduction_pct: z.number(),
});
export type ComparisonSummary = z.infer<typeof ComparisonSummary>;

export const EvalComparison = z.object({
  run_id: z.string(),
  predictor: PredictorName,
  compact: EvalReport,
  baseline: EvalReport,
  summary: ComparisonSummary,
  verdict: z.enum(['compact_ahead', 'compact_level', 'compact_behind', 'inconclusive']),
  explanation: z.string(),
});
export type EvalComparison = z.infer<typeof EvalComparison>;

/** One run of a suite: its compact report, and with `--compare` the comparison; or else why it has neither. */
export interface SuiteRun {
  run: string;
  report?: EvalReport;
  comparison?: EvalComparison;
  error?: string;
}

/** What `bd-flow eval --json` prints. The totals pool the steps of all the runs. */
export interface SuiteReport {
  runs: SuiteRun[];
  failed_runs: number;
  compact: EvalTotals;
  baseline?: EvalTotals;
  summary?: ComparisonSummary;
}
