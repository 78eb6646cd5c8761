// The one script that runs in the page's own world. It wraps the ways in which a page puts work off until later, so
// that a step can wait for exactly what its action started. Proxies keep each function looking as it did.
import { ASK, BEGIN, BUSY_CHANGED, CAUSE, REPLY, STOP } from './channel.js';
import { type Job, Ledger } from './ledger.js';

const LONGEST_TIMER_MS = 1000;
const NAMELESS_NATIVE = 'function () { [native code] }';
const INPUT_EVENTS = [
  'pointerdown',
  'pointerup',
  'pointermove',
  'pointerover',
  'click',
  'keydown',
  'keyup',
  'input',
  'change',
  'wheel',
];

const { apply, construct } = Reflect;
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { then } = Promise.prototype;
const { get: weakGet, set: weakSet } = WeakMap.prototype;
const sourceOf = Function.prototype.toString;
const { CustomEvent, Error: NativeError, Request, performance } = window;
const { log2, max, round } = Math;
const nativeTimeout = setTimeout.bind(window);

// biome-ignore lint/suspicious/noExplicitAny: the arguments are the page's, and are passed on as they are
type Arguments = any[];
type Native = (...args: Arguments) => unknown;

/** Puts back each native that is still as we left it. */
let unwrap = (): void => {};

function replace<Owner, Name extends keyof Owner>(owner: Owner, name: Name, proxy: Owner[Name]): void {
  const [native, unwrapOthers] = [owner[name], unwrap];
  owner[name] = proxy;
  unwrap = () => {
    if (owner[name] === proxy) owner[name] = native;
    unwrapOthers();
  };
}

function wrap(owner: object, name: string, call: (native: Native, self: unknown, args: Arguments) => unknown): void {
  const methods = owner as Record<string, Native>;
  const native = methods[name];
  if (native) replace(methods, name, new Proxy(native, { apply: call }));
}

function on(
  target: unknown,
  type: string,
  listener: (event: Event) => void,
  options: AddEventListenerOptions = {},
): void {
  apply(addEventListener, target, [type, listener, options]);
}

function finish(job: Job): void {
  job.resume();
  job.end();
}

export function install(channel: string): void {
  const send = (name: string, detail?: string): void => {
    apply(dispatchEvent, performance, [new CustomEvent(channel + name, { detail })]);
  };
  // A frame's first document may hand its window on to the next.
  let installed = false;
  const onReply = (): void => {
    installed = true;
  };
  on(performance, channel + REPLY, onReply, { once: true });
  send(ASK, CAUSE);
  if (installed) return;

  const ledger = new Ledger(() => send(BUSY_CHANGED));
  const onInput = (event: Event): void => {
    if (event.isTrusted) ledger.enterInput();
  };
  const listenForInput = (): void => {
    for (let index = 0; index < INPUT_EVENTS.length; index++)
      on(window, INPUT_EVENTS[index] as string, onInput, { capture: true, passive: true });
  };
  listenForInput();
  on(performance, channel + ASK, (event) => {
    const { detail } = event as CustomEvent<string>;
    if (detail === BEGIN) {
      ledger.beginStep();
      listenForInput();
    } else if (detail === STOP) unwrap();
    else send(REPLY, detail === CAUSE ? ledger.cause : ledger.work);
  });
  watchTimers(ledger);
  watchCallbacks(ledger, 'requestAnimationFrame', 'cancelAnimationFrame');
  watchCallbacks(ledger, 'requestIdleCallback', 'cancelIdleCallback');
  watchRequests(ledger);
  watchMessages(ledger);
}

function watchTimers(ledger: Ledger): void {
  const jobs: Record<number, Job> = Object.create(null);
  const schedule = (repeats: boolean) => (native: Native, self: unknown, args: Arguments) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = max(+args[1] || 0, 0);
    // Every `await sleep()` passes a promise's nameless `resolve`, so only the caller tells a loop from a sequence.
    const code = apply(sourceOf, callback, []);
    const source = code === NAMELESS_NATIVE ? new NativeError().stack : code;
    // Polling often varies its delay a little.
    const signature = `${round(log2(delay + 16))} ${source}`;
    const mayHold = delay <= LONGEST_TIMER_MS && !(repeats && ledger.loading);
    const start = (): Job => ledger.start('timer', `${round(delay)} ms`, signature, delay, mayHold);
    args[0] = function (this: unknown, ...given: Arguments): unknown {
      const job = jobs[id];
      if (job) finish(job);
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

function watchCallbacks(ledger: Ledger, request: string, cancel: string): void {
  const jobs: Record<number, Job> = Object.create(null);
  wrap(window, request, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const job = ledger.start('script', request, request, 0, true);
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

function watchRequests(ledger: Ledger): void {
  const startRequest = (detail: string): Job => ledger.start('request', detail, detail, 0, true);
  // A new promise, so that a rejection which the page ignores is still reported as unhandled.
  const until = (promise: unknown, job: Job): unknown =>
    apply(then, promise, [
      (value: unknown) => {
        finish(job);
        return value;
      },
      (error: unknown) => {
        finish(job);
        throw error;
      },
    ]);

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
  replace(
    window,
    'XMLHttpRequest',
    new Proxy(XMLHttpRequest, {
      construct(native, args, subclass) {
        const request = construct(native, args, subclass);
        // Added first, so that it runs before the page's own listeners.
        on(request, 'readystatechange', () => apply(weakGet, inFlight, [request])?.resume());
        on(request, 'loadend', () => apply(weakGet, inFlight, [request])?.end());
        return request;
      },
    }),
  );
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

/** Schedulers such as React's yield through a message channel, and workers answer through messages. */
function watchMessages(ledger: Ledger): void {
  const mailboxes = new WeakMap<object, { job?: Job }>();
  const expectAnswers = (sender: object, receiver: object): void => {
    const mailbox: { job?: Job } = {};
    apply(weakSet, mailboxes, [sender, mailbox]);
    on(receiver, 'message', () => {
      if (mailbox.job) finish(mailbox.job);
      mailbox.job = undefined;
    });
  };
  const post = (detail: string, patienceMs: number) => (native: Native, self: unknown, args: Arguments) => {
    const mailbox = apply(weakGet, mailboxes, [self]);
    if (mailbox) {
      mailbox.job?.end();
      mailbox.job = ledger.start('script', detail, detail, 0, true);
      // No answer may ever come.
      nativeTimeout(mailbox.job.end, patienceMs);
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
  wrap(Worker.prototype, 'postMessage', post('worker', LONGEST_TIMER_MS));
}
