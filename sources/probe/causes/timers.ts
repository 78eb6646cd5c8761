import type { Job, TaskTracker } from './task-tracker.js';
import { type Arguments, apply, callers, finish, MAX_TIMER_MS, type Native, nativeTimeout, wrap } from './wrapping.js';

const NAMELESS_NATIVE = 'function () { [native code] }';

const sourceOf = Function.prototype.toString;
const { log2, max, round } = Math;

export function watchTimers(tasks: TaskTracker): void {
  const jobs: Record<number, Job> = Object.create(null);
  const schedule = (repeats: boolean) => (native: Native, self: unknown, args: Arguments) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = max(+args[1] || 0, 0);
    // Every `await sleep()` passes a promise's nameless `resolve`, so only the caller tells a loop from a sequence.
    const code = apply(sourceOf, callback, []);
    const source = code === NAMELESS_NATIVE ? callers() : code;
    // Polling often varies its delay a little.
    const magnitude = round(log2(delay + 16));
    const signature = `${magnitude} ${source}`;
    // A library that sets its timers after an `await` has one stack for all its users.
    const where = (): string => `${magnitude} ${code} ${callers()}`;
    const mayHold = delay <= MAX_TIMER_MS && !(repeats && tasks.loading);
    const start = (): Job => tasks.start('timer', `${round(delay)} ms`, signature, delay, mayHold, where);
    args[0] = function (this: unknown, ...given: Arguments): unknown {
      const job = jobs[id];
      job?.resume(repeats);
      job?.end();
      if (repeats) jobs[id] = start();
      else delete jobs[id];
      return apply(callback, this, given);
    };
    const id = apply(native, self, args) as number;
    jobs[id] = start();
    return id;
  };
  wrap(window, 'setTimeout', schedule(false));
  wrap(window, 'setInterval', schedule(true));
  wrap(window, 'clearTimeout', cancelling(jobs));
  wrap(window, 'clearInterval', cancelling(jobs));
}

function cancelling(jobs: Record<number, Job>) {
  return (native: Native, self: unknown, args: Arguments): unknown => {
    if (typeof args[0] === 'number') {
      jobs[args[0]]?.end();
      delete jobs[args[0]];
    }
    return apply(native, self, args);
  };
}

export function watchCallbacks(tasks: TaskTracker, request: string, cancel: string): void {
  const jobs: Record<number, Job> = Object.create(null);
  wrap(window, request, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const job = tasks.start('script', request, request, 0, true, () => `${apply(sourceOf, callback, [])} ${callers()}`);
    args[0] = function (this: unknown, ...given: Arguments): unknown {
      finish(job);
      delete jobs[id];
      return apply(callback, this, given);
    };
    const id = apply(native, self, args) as number;
    jobs[id] = job;
    // A frame that is out of sight gets no animation frames.
    nativeTimeout(job.end, 250);
    return id;
  });
  wrap(window, cancel, cancelling(jobs));
}
