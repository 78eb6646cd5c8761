import { writeLine } from '../../sinks/write-lines.js';
import { executeInOrder } from '../jobs/in-order.js';
import { type Executor, errorOf, type Job, type Listener, type Outcome, type ResultOf } from '../jobs/job.js';
import { perform } from '../jobs/perform.js';
import { ModelUnavailable } from '../llm/errors.js';
import { type JobFlags, lanesOf } from './job-flags.js';
import { ProgressBar } from './progress-bar.js';
import { progress, reportFailure, warn } from './report.js';

interface Reporting<Of extends Job> {
  signal: AbortSignal;
  /** Printed above a job's own lines. */
  heading?(job: Of): string | undefined;
  onResult(job: Of, result: ResultOf<Of>): unknown;
  /** The error has been reported already. */
  onFailure?(job: Of, error: Error): void;
}

/** Carries out jobs where the flags say. However they are spread, what is printed is the same. */
export async function runJobs<Of extends Job>(jobs: Of[], flags: JobFlags, reporting: Reporting<Of>): Promise<void> {
  const bar = new ProgressBar();
  let done = 0;
  const showRuns = (): unknown => jobs.length > 1 && bar.show(done, jobs.length, 'runs');
  const voice = voiceOver(bar);
  let headed: Of | undefined;

  async function printHeading(job: Of): Promise<void> {
    const heading = job === headed ? undefined : reporting.heading?.(job);
    headed = job;
    if (heading !== undefined) await voice.line(heading);
  }

  async function report(job: Of, outcome: Outcome): Promise<void> {
    await printHeading(job);
    if (outcome.lines.length > 0) await voice.line(outcome.lines.join('\n'));
    outcome.warnings.forEach(voice.warning);
    bar.clear();
    if ('result' in outcome) await reporting.onResult(job, outcome.result as ResultOf<Of>);
    else {
      const error = errorOf(outcome.failure);
      reportFailure(error);
      reporting.onFailure?.(job, error);
    }
    showRuns();
  }

  function count(_job: Of, outcome: Outcome): void {
    const error = 'failure' in outcome && errorOf(outcome.failure);
    if (error instanceof ModelUnavailable) throw error;
    done++;
    showRuns();
  }

  const executor = (await executorElsewhere(jobs.length, flags)) ?? {
    lanes: 1,
    // With one job at a time, its messages are printed as they come.
    async execute(job: Of, signal: AbortSignal) {
      await printHeading(job);
      const label = `${job.run} (run ${done + 1} of ${jobs.length})`;
      return perform(job, signal, { ...voice, progress: (steps, total) => bar.show(steps, total, label) });
    },
    close: async () => {},
  };
  try {
    showRuns();
    await executeInOrder(jobs, executor, { signal: reporting.signal, onEnded: count, onTurn: report });
  } finally {
    bar.clear();
    await executor.close();
  }
}

async function executorElsewhere(jobCount: number, flags: JobFlags): Promise<Executor | undefined> {
  if (flags.queue) return (await import('../jobs/queue/submit.js')).queueExecutor(flags.queue, flags.runsDir, progress);
  const lanes = Math.min(lanesOf(flags), jobCount);
  return lanes > 1 ? (await import('../jobs/thread-pool.js')).threadPool(lanes) : undefined;
}

function voiceOver(bar: ProgressBar): Listener {
  return {
    line(text) {
      bar.clear();
      return writeLine(process.stdout, text);
    },
    warning(message) {
      bar.clear();
      warn(message);
    },
  };
}
