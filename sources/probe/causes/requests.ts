import type { Job, TaskTracker } from './task-tracker.js';
import { apply, on, onConstruct, until, weakGet, weakSet, wrap } from './wrapping.js';

const { Request } = window;

export function watchRequests(tasks: TaskTracker): void {
  const startRequest = (detail: string): Job => tasks.start('request', detail, detail, 0, true);
  wrap(window, 'fetch', (native, self, args) => {
    const promise = apply(native, self, args);
    const request = args[0] instanceof Request ? args[0] : { method: 'GET', url: args[0] };
    return until(promise, startRequest(`${args[1]?.method ?? request.method} ${request.url}`));
  });
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes']) {
    wrap(Response.prototype, method, (native, self, args) =>
      until(apply(native, self, args), startRequest(`body of ${(self as Response).url}`)),
    );
  }

  const opened = new WeakMap<object, string>();
  wrap(XMLHttpRequest.prototype, 'open', (native, self, args) => {
    apply(weakSet, opened, [self, `${args[0]} ${args[1]}`]);
    return apply(native, self, args);
  });
  const inFlight = new WeakMap<object, Job>();
  onConstruct('XMLHttpRequest', (request) => {
    // Added first, so that it runs before the page's own listeners.
    on(request, 'readystatechange', () => apply(weakGet, inFlight, [request])?.resume());
    on(request, 'loadend', () => apply(weakGet, inFlight, [request])?.end());
  });
  wrap(XMLHttpRequest.prototype, 'send', (native, self, args) => {
    const job = startRequest(apply(weakGet, opened, [self]) ?? '');
    apply(weakGet, inFlight, [self])?.end();
    apply(weakSet, inFlight, [self, job]);
    try {
      return apply(native, self, args);
    } catch (error) {
      job.end();
      throw error;
    }
  });
}
