import fs from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../../model/errors.js';
import { DEFAULT_RUNS_DIR } from '../../../model/run-paths.js';
import { serveQueue } from '../../jobs/queue/serve.js';
import { interruptibly } from '../interrupt.js';
import { type JobFlags, jobsOption, lanesOf, queueOption } from '../job-flags.js';
import { progress } from '../report.js';

export function define(command: Command): void {
  command
    .addOption(queueOption('the Redis server that `compact` and `eval` hand their runs to').makeOptionMandatory())
    .addOption(jobsOption())
    .option('--runs-dir <dir>', 'the shared runs folder, as this machine sees it', DEFAULT_RUNS_DIR)
    .action(work);
}

async function work(flags: JobFlags & { queue: string }): Promise<void> {
  // A worker without the folder would take every job and fail it.
  if (!fs.existsSync(flags.runsDir)) throw new InputError(`${flags.runsDir}: no such folder; name it with --runs-dir`);
  await interruptibly((signal) => serveQueue({ ...flags, lanes: lanesOf(flags), log: progress, signal }));
}
