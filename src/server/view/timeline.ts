import type { Timeline } from '../../../model/view.js';
import type { ServedRun } from '../runs/served-run.js';
import { evaluationOf } from './evaluation.js';

/** The steps that a viewer lacks, given the version it holds and the position up to which it holds them. */
export function stepsSince(run: ServedRun, known: { version?: string; from: number }): Omit<Timeline, 'summary'> {
  const { version } = run;
  const from = known.version === version ? known.from : 0;
  const predictions = evaluationOf(run).reports.find(({ mode }) => mode === 'compact')?.report.steps ?? [];
  const predicted = new Map(predictions.filter(({ error }) => !error).map(({ step, passed }) => [step, passed]));
  const steps = run.steps.entries.slice(from).map(({ span: _span, images: _images, ...brief }) => ({
    ...brief,
    cost: run.observations.entryOf(brief.step)?.cost,
    predicted: predicted.get(brief.step),
  }));
  return { version, from, steps };
}
