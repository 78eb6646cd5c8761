import type { EvalStep } from '../../model/eval.js';
import { NoAnswer } from '../llm/errors.js';
import { totalUsage } from '../llm/usage.js';

/**
 * With no answer there is no score, and a comparison needs a step that was answered on both sides. It is this run's
 * failure alone: the model may well answer the next one. Each side is the same steps, in the same order.
 */
export function requireAnswers(folder: string, sides: readonly (readonly EvalStep[])[]): void {
  const steps = sides.flat();
  const failed = steps.find(({ error }) => error !== null);
  if (!failed || sides[0]?.some((_, at) => sides.every((side) => side[at]?.error === null))) return;
  const where = steps.some(({ error }) => error === null) ? ' in both contexts' : '';
  const usage = totalUsage(steps.map((step) => (step.cached ? null : step.usage)));
  const billed = usage ? ` (billed: ${usage.input_tokens} input and ${usage.output_tokens} output tokens)` : '';
  throw new NoAnswer(`${folder}: the model answered no step${where}: ${failed.error}${billed}`, usage);
}
