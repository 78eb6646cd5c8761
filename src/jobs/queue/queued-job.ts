import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { BrowserDeltaError, InputError } from '../../../model/errors.js';
import { validatedArgument } from '../../../model/input/validate.js';
import { isInside, withForwardSlashes } from '../../../model/run-paths.js';
import { modulesIn } from '../../cli/chain.js';
import { packageVersion } from '../../cli/package-files.js';
import { Job } from '../job.js';

/** A job in Redis. Its run is relative to the runs folder, which each machine may have mounted elsewhere. */
export interface QueuedJob {
  release: string;
  job: Job;
}

const Envelope = z.object({ release: z.string(), job: z.unknown() });

export function toQueued(job: Job, runsDir: string): QueuedJob {
  if (!isWithin(runsDir, job.run)) {
    throw new InputError(`${job.run}: not in the shared runs folder ${runsDir}; name that folder with --runs-dir`);
  }
  const run = withForwardSlashes(path.relative(realPath(runsDir), realPath(job.run)));
  return { release: packageVersion(), job: { ...job, run } };
}

/** The job as a worker may carry it out. Whoever can write to Redis could have put anything there. */
export function fromQueued(data: unknown, runsDir: string): Job {
  const { release, job: unchecked } = validatedArgument(Envelope, data, 'the queued job');
  if (release !== packageVersion()) {
    throw new BrowserDeltaError(`the job is from browserdelta ${release}, and its worker runs ${packageVersion()}`);
  }
  const job = validatedArgument(Job, unchecked, 'the queued job');
  const run = path.join(runsDir, job.run);
  if (!isWithin(runsDir, run)) throw new InputError(`${job.run}: not in the worker's runs folder`);
  const stray = job.kind === 'compact' && modulesIn(job.through).find((file) => !isWithin('.', file));
  if (stray) throw new InputError(`--through: ${stray} is not in the worker's working folder`);
  return { ...job, run };
}

function isWithin(folder: string, file: string): boolean {
  return isInside(realPath(folder), realPath(file));
}

/** With links followed, as far as the path exists. */
function realPath(file: string): string {
  const absolute = path.resolve(file);
  const parent = path.dirname(absolute);
  if (fs.existsSync(absolute)) return fs.realpathSync(absolute);
  return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
}
