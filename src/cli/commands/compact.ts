import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { DEFAULT_RUNS_DIR } from '../../../model/run-paths.js';
import { printable } from '../../../model/text.js';
import { jsonLine } from '../../../sinks/jsonl.js';
import { writeLine } from '../../../sinks/write-lines.js';
import type { CompactTotals } from '../../compact-run.js';
import type { CompactJob } from '../../jobs/job.js';
import { type ChainFlags, replayChain, withChainFlags } from '../chain-flags.js';
import { interruptibly } from '../interrupt.js';
import { type JobFlags, jobsOption, queueOption } from '../job-flags.js';
import { progress } from '../report.js';
import { runJobs } from '../run-jobs.js';

export function define(command: Command): void {
  withChainFlags(command.argument('<runs...>', 'run folders'))
    .addOption(jobsOption())
    .addOption(queueOption().conflicts('jobs'))
    .option('--runs-dir <dir>', 'with --queue, the folder that the workers share', DEFAULT_RUNS_DIR)
    .action(compact);
}

async function compact(runs: string[], flags: ChainFlags & JobFlags): Promise<void> {
  const { through, model, maxTokens, memoryTokens, ocr, json } = flags;
  // Decoded images count towards V8's heap limit, which would otherwise force a full collection every few steps.
  setFlagsFromString('--heap-growing-percent=300');
  // A wrong chain is said once, and not for each run.
  if (through !== undefined) await replayChain(flags);
  const seen = new Set<string>();
  const distinct = runs.filter((run) => !seen.has(path.resolve(run)) && seen.add(path.resolve(run)));
  const jobs = distinct.map(
    (run): CompactJob => ({ kind: 'compact', run, through, model, maxTokens, memoryTokens, ocr, listsSteps: !json }),
  );
  await interruptibly((signal) =>
    runJobs(jobs, flags, {
      signal,
      heading: ({ run }) => (jobs.length > 1 && !json ? printable(run) : undefined),
      async onResult({ run }, totals) {
        await writeLine(process.stdout, json ? jsonLine({ run, ...totals }) : totalLine(totals));
        if (totals.live_folder) progress(`these differ from the live observations, kept in ${totals.live_folder}`);
      },
    }),
  );
}

function totalLine({ steps, compact_tokens, baseline_tokens, reduction_pct }: CompactTotals): string {
  const tokens = `${compact_tokens} compact tokens, ${baseline_tokens} baseline tokens`;
  return `total: ${steps} ${steps === 1 ? 'step' : 'steps'}, ${tokens}, ${reduction_pct.toFixed(2)}% saved`;
}
