import type { Job, TaskTracker } from './task-tracker.js';
import {
  type Arguments,
  apply,
  finish,
  MAX_TIMER_MS,
  type Native,
  nativeTimeout,
  on,
  onConstruct,
  weakGet,
  weakSet,
  wrap,
} from './wrapping.js';

/** Schedulers such as React's yield through a message channel, and workers answer through messages. */
export function watchMessages(tasks: TaskTracker): void {
  const mailboxes = new WeakMap<object, { job?: Job }>();
  const expectAnswers = (sender: object, receiver: object): void => {
    const mailbox: { job?: Job } = {};
    apply(weakSet, mailboxes, [sender, mailbox]);
    on(receiver, 'message', () => {
      if (mailbox.job) finish(mailbox.job);
      mailbox.job = undefined;
    });
  };
  const post = (detail: string, timeoutMs: number) => (native: Native, self: unknown, args: Arguments) => {
    const mailbox = apply(weakGet, mailboxes, [self]);
    if (mailbox) {
      mailbox.job?.end();
      mailbox.job = tasks.start('script', detail, detail, 0, true);
      // No answer may ever come.
      nativeTimeout(mailbox.job.end, timeoutMs);
    }
    return apply(native, self, args);
  };
  onConstruct('MessageChannel', ({ port1, port2 }) => {
    expectAnswers(port1, port2);
    expectAnswers(port2, port1);
  });
  onConstruct('Worker', (worker) => expectAnswers(worker, worker));
  wrap(MessagePort.prototype, 'postMessage', post('message', 50));
  wrap(Worker.prototype, 'postMessage', post('worker', MAX_TIMER_MS));
}
