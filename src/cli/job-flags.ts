import { availableParallelism } from 'node:os';
import { Option } from 'commander';
import { InputError } from '../../model/errors.js';
import { positiveNumber } from './flag-values.js';

/** Each thread takes its memory at once, so a typo must not start thousands. */
const MAX_JOBS = 256;

export interface JobFlags {
  jobs?: number;
  queue?: string;
  runsDir: string;
}

export function jobsOption(): Option {
  return new Option('--jobs <n>', 'runs to work on at once (default: one for each core)').argParser(positiveNumber);
}

export function queueOption(description = 'hand the runs to `bd-flow worker`s through this Redis server'): Option {
  return new Option('--queue <url>', description).argParser(redisUrl);
}

export function lanesOf({ jobs }: JobFlags): number {
  return Math.min(jobs ?? availableParallelism(), MAX_JOBS);
}

function redisUrl(text: string): string {
  if (/^rediss?:\/\/[^/]/.test(text) && URL.canParse(text)) return text;
  // Commander's own kind of error would repeat the value, and with it a password.
  throw new InputError('--queue: expected a URL such as redis://localhost:6379, or rediss:// for TLS');
}
