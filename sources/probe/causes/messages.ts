import type { Job, TaskTracker } from './task-tracker.js';
import {
  type Arguments,
  apply,
  construct,
  finish,
  MAX_TIMER_MS,
  type Native,
  nativeTimeout,
  on,
  replace,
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
  replace(
    window,
    'MessageChannel',
    new Proxy(MessageChannel, {
      construct(native, args, subclass) {
        const channel = construct(native, args, subclass) as MessageChannel;
        expectAnswers(channel.port1, channel.port2);
        expectAnswers(channel.port2, channel.port1);
        return channel;
      },
    }),
  );
  replace(
    window,
    'Worker',
    new Proxy(Worker, {
      construct(native, args, subclass) {
        const worker = construct(native, args, subclass);
        expectAnswers(worker, worker);
        return worker;
      },
    }),
  );
  wrap(MessagePort.prototype, 'postMessage', post('message', 50));
  wrap(Worker.prototype, 'postMessage', post('worker', MAX_TIMER_MS));
}
