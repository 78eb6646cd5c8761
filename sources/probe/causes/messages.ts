import type { Job, TaskTracker } from './task-tracker.js';
import {
  type Arguments,
  apply,
  callers,
  finish,
  MAX_TIMER_MS,
  type Native,
  nativeTimeout,
  on,
  onConstruct,
  prototypeOf,
  weakGet,
  weakSet,
  wrap,
} from './wrapping.js';

const CHANNEL_MS = 50;
/** Enough for a worker to begin its requests, which the browser reports. */
const START_WORK_MS = 200;

interface Mailbox {
  kind: 'channel' | 'worker' | 'shared worker';
  job?: Job;
}

/** Schedulers such as React's yield through a message channel, and workers answer through messages. */
export function watchMessages(tasks: TaskTracker): void {
  const mailboxes = new WeakMap<object, Mailbox>();
  const expectAnswers = (sender: object, receiver: object, kind: Mailbox['kind'] = 'channel'): void => {
    const mailbox: Mailbox = { kind };
    apply(weakSet, mailboxes, [sender, mailbox]);
    on(receiver, 'message', () => {
      if (mailbox.job) finish(mailbox.job);
      mailbox.job = undefined;
    });
  };
  const post = (native: Native, self: unknown, args: Arguments): unknown => {
    const mailbox = apply(weakGet, mailboxes, [self]);
    if (mailbox) {
      const detail = mailbox.kind === 'channel' ? 'message' : 'worker';
      mailbox.job?.end();
      // No answer may ever come. What a loading page sends to a shared worker is mostly a subscription.
      const maySubscribe = mailbox.kind === 'shared worker' && tasks.loading;
      mailbox.job = maySubscribe ? tasks.startSubscription(callers()) : tasks.start('script', detail, detail, 0, true);
      const workerMs = maySubscribe ? START_WORK_MS : MAX_TIMER_MS;
      nativeTimeout(mailbox.job.end, mailbox.kind === 'channel' ? CHANNEL_MS : workerMs);
    }
    return apply(native, self, args);
  };
  onConstruct('MessageChannel', ({ port1, port2 }) => {
    expectAnswers(port1, port2);
    expectAnswers(port2, port1);
  });
  onConstruct('Worker', (worker) => expectAnswers(worker, worker, 'worker'));
  onConstruct('SharedWorker', ({ port }) => expectAnswers(port, port, 'shared worker'));
  wrap(MessagePort.prototype, 'postMessage', post);
  wrap(Worker.prototype, 'postMessage', post);
  // It may answer on any port or on none, so it only gets the time to begin its requests.
  wrap(prototypeOf('ServiceWorker'), 'postMessage', (native, self, args) => {
    nativeTimeout(tasks.start('script', 'worker', 'service worker', 0, true).end, START_WORK_MS);
    return apply(native, self, args);
  });
}
