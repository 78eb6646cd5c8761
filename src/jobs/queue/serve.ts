import { once, setMaxListeners } from 'node:events';
import { messageOf } from '../../../model/errors.js';
import { failedOutcome, type Outcome } from '../job.js';
import { threadPool } from '../thread-pool.js';
import { fromQueued } from './queued-job.js';
import { connect, QUEUE_NAME } from './redis.js';

/** A killed worker's job goes to another once its lock has run out. Jobs are on threads, so renewals are on time. */
const RECOVERY = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 3 };

export interface WorkerOptions {
  queue: string;
  runsDir: string;
  lanes: number;
  log(text: string): void;
  /** Aborting it lets the jobs under way finish. */
  signal: AbortSignal;
}

/** Carries out the queue's jobs until the signal aborts. */
export async function serveQueue({ queue, runsDir, lanes, log, signal }: WorkerOptions): Promise<void> {
  const { bullmq, redis, prefix, host } = await connect(queue);
  const pool = await threadPool(lanes);
  const unending = new AbortController().signal;
  setMaxListeners(0, unending);

  async function carryOut({ data }: { data: unknown }): Promise<Outcome> {
    const attempt = async (): Promise<Outcome> => {
      const job = fromQueued(data, runsDir);
      log(`${job.kind} ${job.run}`);
      return pool.execute(job, unending);
    };
    const outcome = await attempt().catch(failedOutcome);
    if ('failure' in outcome) log(`failed: ${outcome.failure.message}`);
    return outcome;
  }

  const worker = new bullmq.Worker(QUEUE_NAME, carryOut, {
    connection: redis,
    prefix,
    concurrency: lanes,
    ...RECOVERY,
  });
  let lastError: string | undefined;
  worker.on('error', (error) => {
    // An outage repeats its error at every attempt to reconnect.
    if (messageOf(error) !== lastError) log(`Redis at ${host}: ${messageOf(error)}`);
    lastError = messageOf(error);
  });
  log(`serving the queue at ${host}, ${lanes} at a time; Ctrl-C stops after the jobs under way`);
  if (!signal.aborted) await once(signal, 'abort');
  // Without Redis no job can be reported as done, so none is waited for.
  await worker.close(redis.status !== 'ready');
  redis.disconnect();
  await pool.close();
}
