import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import type { Queue } from 'bullmq';
import type { Observable } from 'rxjs';
import { concatMap, exhaustMap, filter, firstValueFrom, fromEvent, map, merge, share, takeUntil, timer } from 'rxjs';
import { BrowserDeltaError } from '../../../model/errors.js';
import { type Executor, failedOutcome, type Job, type Outcome } from '../job.js';
import { type QueuedJob, toQueued } from './queued-job.js';
import { type Connection, connect, QUEUE_NAME } from './redis.js';

const MAX_QUEUED_JOBS = 1000;
/** A job's end is announced, but the announcement can be missed, and a job that Redis has lost gets none. */
const RECHECK_MS = 10_000;
const MAX_OUTAGE_MS = 30_000;
/** An outcome is removed when it is read. This is for those whose reader has gone. */
const UNREAD_OUTCOMES = { age: 24 * 60 * 60 };

/** Hands jobs to whichever workers serve the queue. */
export async function queueExecutor(url: string, runsDir: string, note: (text: string) => void): Promise<Executor> {
  const connection = await connect(url);
  const { bullmq, redis, prefix, host } = connection;
  const defaultJobOptions = { removeOnComplete: UNREAD_OUTCOMES, removeOnFail: UNREAD_OUTCOMES };
  const queue = new bullmq.Queue<QueuedJob, Outcome>(QUEUE_NAME, { connection: redis, prefix, defaultJobOptions });
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection: redis, prefix });
  for (const emitter of [queue, events] as EventEmitter[]) emitter.on('error', () => {});
  await events.waitUntilReady();
  // Some hosted servers do not list their clients.
  if ((await queue.getWorkersCount().catch(() => 1)) === 0) note(`waiting for a worker to serve the queue at ${host}`);
  const outage$ = outages(connection);

  async function carryOut(job: Job, data: QueuedJob, signal: AbortSignal): Promise<Outcome> {
    // BullMQ's own ids start again from 1 in a server that has lost its data.
    const id = randomUUID();
    await queue.add(job.kind, data, { jobId: id });
    try {
      signal.throwIfAborted();
      const announced$ = fromEvent(events as EventEmitter, `completed:${id}`);
      return await firstValueFrom(
        merge(announced$, timer(0, RECHECK_MS)).pipe(
          concatMap(() => outcomeOf(queue, id, job)),
          filter((outcome) => outcome !== undefined),
          takeUntil(fromEvent(signal, 'abort')),
        ),
      );
    } finally {
      // This also withdraws a job that no worker has begun.
      await queue.remove(id).catch(() => {});
    }
  }

  return {
    lanes: MAX_QUEUED_JOBS,
    async execute(job, signal) {
      let data: QueuedJob;
      try {
        data = toQueued(job, runsDir);
      } catch (error) {
        return failedOutcome(error);
      }
      return firstValueFrom(merge(carryOut(job, data, signal), outage$));
    },
    async close() {
      await Promise.allSettled([events.close(), queue.close()]);
      redis.disconnect();
    },
  };
}

async function outcomeOf(queue: Queue<QueuedJob, Outcome>, id: string, { run }: Job): Promise<Outcome | undefined> {
  const stored = await queue.getJob(id);
  if (stored && !stored.finishedOn) return undefined;
  const reason = stored?.failedReason ?? 'Redis no longer has it';
  return stored?.returnvalue ?? failedOutcome(new BrowserDeltaError(`${run}: the job was given up: ${reason}`));
}

/** Fails once the server has been away for too long. */
function outages({ redis, host }: Connection): Observable<never> {
  const away$ = fromEvent(redis, 'close');
  const back$ = fromEvent(redis, 'ready');
  return away$.pipe(
    exhaustMap(() => timer(MAX_OUTAGE_MS).pipe(takeUntil(back$))),
    map((): never => {
      throw new BrowserDeltaError(`lost Redis at ${host}; the jobs that it still has will be carried out`);
    }),
    share(),
  );
}
