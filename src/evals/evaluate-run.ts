import {
  COMPARISON_FILE,
  type ContextMode,
  type EvalComparison,
  type EvalReport,
  REPORT_FILES,
  SUMMARY_FILE,
} from '../../model/eval.js';
import { replaceFiles } from '../../sinks/run-folder/replace-files.js';
import { comparisonOf } from './comparison.js';
import { type EvalOptions, scoreInModes } from './score-run.js';
import { summaryMarkdown } from './summary-markdown.js';

export type { EvalOptions };

export interface ReportOptions extends EvalOptions {
  /** Default `compact`. */
  contextMode?: ContextMode;
}

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Scores a run's next actions, and returns the report without storing it. */
export async function scoreRun(folder: string, options: ReportOptions = {}): Promise<EvalReport> {
  const { contextMode = 'compact' } = options;
  return (await scoreInModes(folder, [contextMode], options))(contextMode);
}

/**
 * Scores a run and stores the report in it. It rejects, leaving the older report, with an `InputError` for a damaged
 * run or a missing key, with `ModelUnavailable`, and with `NoAnswer` if no step was answered. Otherwise a step that got
 * no answer is in the report's `error_steps`.
 */
export async function evaluateRun(folder: string, options: ReportOptions = {}): Promise<EvalReport> {
  const report = await scoreRun(folder, options);
  await replaceFiles(folder, { [REPORT_FILES[report.context_mode]]: asJson(report) });
  return report;
}

/** The same for the compact context and a baseline. It stores both reports, the comparison and its summary. */
export async function compareRun(folder: string, options: EvalOptions = {}): Promise<EvalComparison> {
  const { baselineContext = 'vision_full_state' } = options;
  const reportOf = await scoreInModes(folder, ['compact', baselineContext], options);
  const comparison = comparisonOf(reportOf('compact'), reportOf(baselineContext));
  await replaceFiles(folder, {
    [REPORT_FILES.compact]: asJson(comparison.compact),
    [REPORT_FILES[baselineContext]]: asJson(comparison.baseline),
    [COMPARISON_FILE]: asJson(comparison),
    [SUMMARY_FILE]: summaryMarkdown(comparison),
  });
  return comparison;
}
