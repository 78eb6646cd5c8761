import { MessageChannel } from 'node:worker_threads';
import { BrowserDeltaError, messageOf } from '../../model/errors.js';
import { canLock } from '../../sinks/files/lock.js';
import { type Executor, failedOutcome } from './job.js';
import type { ThreadTask } from './thread.js';

/** Carries out jobs on `lanes` threads. One that crashes or runs out of memory fails its own job only. */
export async function threadPool(lanes: number): Promise<Executor> {
  // Unless the main thread holds sharp's libraries, glibc unloads them when a thread ends, under the others.
  const [{ Piscina }] = await Promise.all([import('piscina'), import('sharp')]);
  // Any warning then comes once, and not from each thread.
  await canLock();
  const pool = new Piscina({
    filename: new URL('./thread.js', import.meta.url).href,
    minThreads: lanes,
    maxThreads: lanes,
    // Waiting with Atomics would freeze an idle thread's timers, and the OCR engine that it has started.
    atomics: 'disabled',
  });
  // A thread that dies between two jobs is replaced, and has failed neither.
  pool.on('error', () => {});
  return {
    lanes,
    async execute(job, signal) {
      // Piscina's own signal would end the thread, before the job has removed its half-written files.
      const { port1, port2: stop } = new MessageChannel();
      const askToStop = (): void => port1.postMessage('stop');
      signal.addEventListener('abort', askToStop);
      try {
        return await pool.run({ job, stop } satisfies ThreadTask, { transferList: [stop] });
      } catch (error) {
        return failedOutcome(new BrowserDeltaError(`${job.run}: its thread crashed: ${messageOf(error)}`));
      } finally {
        signal.removeEventListener('abort', askToStop);
        port1.close();
      }
    },
    close: () => pool.destroy(),
  };
}
