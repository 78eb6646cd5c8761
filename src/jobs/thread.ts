import type { MessagePort } from 'node:worker_threads';
import type { Job, Outcome } from './job.js';
import { perform } from './perform.js';

export interface ThreadTask {
  job: Job;
  /** Any message on it asks the job to stop. */
  stop: MessagePort;
}

/** What each thread of the pool runs. */
export default function performTask({ job, stop }: ThreadTask): Promise<Outcome> {
  const controller = new AbortController();
  stop.once('message', () => controller.abort());
  return perform(job, controller.signal);
}
