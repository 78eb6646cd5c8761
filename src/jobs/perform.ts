import type { Observation } from '../../model/observation.js';
import { printable } from '../../model/text.js';
import { stepHeading } from '../../sinks/terminal.js';
import { replayChain } from '../cli/chain-flags.js';
import {
  type CompactJob,
  type EvalJob,
  failedOutcome,
  type Job,
  type Listener,
  type Outcome,
  type ResultOf,
} from './job.js';

/** Carries out a job on this thread. Without a listener, what it says is kept in the outcome. */
export async function perform(job: Job, signal: AbortSignal, listener?: Listener): Promise<Outcome> {
  const kept = { lines: [] as string[], warnings: [] as string[] };
  const told = listener ?? { line: (text) => kept.lines.push(text), warning: (text) => kept.warnings.push(text) };
  try {
    const result = job.kind === 'compact' ? await compact(job, signal, told) : await evaluate(job, signal, told);
    return { result, ...kept };
  } catch (error) {
    return { ...failedOutcome(error), ...kept };
  }
}

async function compact(job: CompactJob, signal: AbortSignal, listener: Listener): Promise<ResultOf<CompactJob>> {
  const [{ compactRun }, through] = await Promise.all([import('../compact-run.js'), replayChain(job)]);
  const onObservation = async (observation: Observation): Promise<unknown> =>
    job.listsSteps && listener.line(`${stepHeading(observation)} - ${printable(observation.summary)}`);
  return compactRun(job.run, { through, onObservation, onWarning: listener.warning, signal });
}

async function evaluate(job: EvalJob, signal: AbortSignal, listener: Listener): Promise<ResultOf<EvalJob>> {
  const { evaluateEntry } = await import('../evals/suite.js');
  const options = { ...job, onWarning: listener.warning, onProgress: listener.progress, signal };
  const { report, comparison } = await evaluateEntry({ folder: job.run, goal: job.taskGoal }, options);
  return { report, comparison };
}
