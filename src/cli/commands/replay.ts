import path from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../../model/errors.js';
import { runFolder } from '../../../model/run-paths.js';
import { toUrl } from '../../../sources/read-task.js';
import { replayRun } from '../../replay-run.js';
import { type ComparisonFlags, withComparisonFlags } from '../comparison-flags.js';
import { wholeNumber } from '../flag-values.js';
import { interruptibly } from '../interrupt.js';
import { printComparison } from '../print-comparison.js';
import { failWith, progress, warn } from '../report.js';
import { type SessionFlags, sessionOptionsOf, withSessionFlags } from '../session-flags.js';

type Flags = SessionFlags & ComparisonFlags & { url?: string; timeout?: number };

export function define(command: Command): void {
  command
    .argument('<run>', 'a run folder')
    .option('--url <url>', "another deployment: its origin, or the page that stands for the run's first")
    .option('--timeout <ms>', 'how long a page that differs may take to catch up (default: as recorded)', wholeNumber);
  withSessionFlags(withComparisonFlags(command)).action(replay);
}

async function replay(run: string, flags: Flags): Promise<void> {
  const url = flags.url === undefined ? undefined : toUrl(flags.url, ['.']);
  if (flags.url !== undefined && !url)
    throw new InputError(`--url: ${flags.url} is no file, and a URL needs its scheme, such as https://`);
  const name = path.basename(path.resolve(run));
  const runId = flags.runId ?? `${name}-replay-${new Date().toISOString().replace(/[:.]/g, '-')}`;
  const folder = path.join(flags.runsDir, path.basename(runFolder(flags.runsDir, runId)));
  const options = { ...(await sessionOptionsOf(flags)), runId, url, ignore: flags.ignore, timeoutMs: flags.timeout };
  await interruptibly(async (signal) => {
    const compare = () => replayRun(run, { ...options, signal, onWarning: warn });
    const { equal } = await printComparison(compare, flags, name, { run_id: runId, folder });
    progress(`recorded ${folder}`);
    if (!equal) failWith(1);
  });
}
