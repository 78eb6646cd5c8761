import type { Job, TaskTracker } from './task-tracker.js';
import { type Arguments, apply, finish, MAX_TIMER_MS, on, prototypeOf, until, wrap } from './wrapping.js';

/** By interface, the methods whose promises the browser settles without waiting for a person. */
const ASYNC_METHODS = {
  SubtleCrypto:
    'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  Blob: 'arrayBuffer bytes text',
  CacheStorage: 'delete match open',
  Cache: 'add addAll delete match put',
  Scheduler: 'yield',
};

/** What the browser does for a page in its own time: cryptography, files, storage and scheduled tasks. */
export function watchServices(tasks: TaskTracker): void {
  const start = (name: string, wait = 0): Job => tasks.start('script', name, name, wait, wait <= MAX_TIMER_MS);
  for (const [name, methods] of Object.entries(ASYNC_METHODS)) {
    for (const method of methods.split(' '))
      wrap(prototypeOf(name), method, (native, self, args) => until(apply(native, self, args), start(method)));
  }

  wrap(prototypeOf('Scheduler'), 'postTask', (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const job = start('postTask', +args[1]?.delay || 0);
    args[0] = (...given: Arguments): unknown => {
      finish(job);
      return apply(callback, undefined, given);
    };
    return until(apply(native, self, args), job);
  });

  const untilEvent = (owner: string, method: string, ...ends: string[]): void =>
    wrap(prototypeOf(owner), method, (native, self, args) => {
      const pending = apply(native, self, args);
      const job = start('IndexedDB');
      for (let index = 0; index < ends.length; index++) on(pending, ends[index] as string, () => finish(job));
      return pending;
    });
  untilEvent('IDBFactory', 'open', 'success', 'error', 'blocked');
  untilEvent('IDBDatabase', 'transaction', 'complete', 'abort');
}
