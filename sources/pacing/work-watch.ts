import { createHook, executionAsyncId } from 'node:async_hooks';

/** Sockets, workers and the like outlive the step that opened them, so they are not its work. */
const WORK_TYPES = new Set(['PROMISE', 'Timeout', 'Immediate']);

/** An operator that drops a step and leaves a promise pending would otherwise be waited for without end. */
const PATIENCE_MS = 30_000;

const owners = new Map<number, WorkWatch>();
/** Whose work starts now: nobody's if null, and if undefined that of whoever started the code that is running. */
let handingOver: WorkWatch | null | undefined;

const hook = createHook({
  init(id, type, _trigger, resource) {
    if (WORK_TYPES.has(type) && handingOver !== null)
      (handingOver ?? owners.get(executionAsyncId()))?.began(id, resource);
  },
  promiseResolve: (id) => owners.get(id)?.ended(id),
  destroy: (id) => owners.get(id)?.ended(id),
});

/**
 * The hook slows every promise in the process, so it is on only while there is work to follow. On Node 20, Playwright
 * turns on a hook of its own in any process that calls it.
 */
function restHook(): void {
  if (owners.size === 0 && handingOver === undefined) hook.disable();
}

/** Runs `give` so that the work it starts is not taken for that of the operator upstream. */
export function unwatched(give: () => void): void {
  const upstream = handingOver;
  handingOver = null;
  try {
    give();
  } finally {
    handingOver = upstream;
    restHook();
  }
}

/**
 * Tells whether an operator is still working on the steps that it was handed. RxJS cannot: an operator that has given
 * nothing back may be busy, or may have dropped the step, or may be waiting for more. What sets the first apart is that
 * a promise or timer that it started for the step is still pending.
 */
export class WorkWatch {
  /** Holding a stalled promise keeps it from being collected, which would look like its end. */
  readonly #pending = new Map<number, object>();
  readonly #onIdle: () => void;
  #unanswered = 0;
  #deadline = 0;

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle;
  }

  isWorthWaiting(): boolean {
    return this.#pending.size > 0 && performance.now() < this.#deadline;
  }

  /** Gives the operator a step, and follows the work that this starts. */
  handOver(give: () => void): void {
    this.#unanswered = this.isWorthWaiting() ? this.#unanswered + 1 : 1;
    this.#deadline = performance.now() + PATIENCE_MS;
    const upstream = handingOver;
    handingOver = this;
    hook.enable();
    try {
      give();
    } finally {
      handingOver = upstream;
      if (this.#unanswered <= 0) this.forget();
      restHook();
    }
  }

  /** The operator gave a value. Once it has answered every step, whatever it left running is its own affair. */
  answered(): void {
    if (--this.#unanswered <= 0) this.forget();
  }

  forget(): void {
    for (const id of this.#pending.keys()) this.ended(id);
  }

  began(id: number, resource: object): void {
    this.#pending.set(id, resource);
    owners.set(id, this);
  }

  ended(id: number): void {
    this.#pending.delete(id);
    owners.delete(id);
    if (this.#pending.size > 0) return;
    restHook();
    this.#onIdle();
  }
}
