import { type Observable, Subject } from 'rxjs';
import { InputError } from '../../model/errors.js';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import { pullThrough } from '../../sources/pacing/pull-through.js';
import type { ChainOperator } from '../session-options.js';

interface Waiter {
  step: number;
  resolve(observation: Observation | undefined): void;
  reject(error: unknown): void;
}

/** Runs a session's transitions through its operators, once, and knows when they are done with each. */
export class ChainRunner {
  readonly #observations = new Subject<Observation>();
  readonly observations$: Observable<Observation> = this.#observations.asObservable();
  readonly #queue: { transition: Transition; waiter: Waiter }[] = [];
  readonly #closing = new AbortController();
  readonly #finished: Promise<void>;
  #current: Waiter | undefined;
  #wake = (): void => {};
  #ending: { error?: unknown } | undefined;

  constructor(operators: readonly ChainOperator[]) {
    this.#finished = this.#run(operators);
  }

  /** The step's observation, or nothing if an operator has dropped the step or is holding it back. */
  submit(transition: Transition): Promise<Observation | undefined> {
    if (this.#ending) return 'error' in this.#ending ? Promise.reject(this.#ending.error) : Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      this.#queue.push({ transition, waiter: { step: transition.step, resolve, reject } });
      this.#wake();
    });
  }

  /** Lets the operators give up what they hold, and ends the stream: with `error`, if there is one. */
  async end(how: { error?: unknown } = {}): Promise<void> {
    this.#ending ??= how;
    this.#closing.abort();
    this.#wake();
    await this.#finished;
  }

  async #run(operators: readonly ChainOperator[]): Promise<void> {
    try {
      for await (const observation of pullThrough<Observation>(this.#steps(), operators, this.#closing.signal)) {
        if (typeof observation?.llm_observation !== 'string')
          throw new InputError('a live chain must include compact, and give observations');
        this.#observations.next(observation);
        if (observation.step === this.#current?.step) this.#current.resolve(observation);
      }
      this.#ending ??= {};
    } catch (error) {
      this.#ending = { error };
    }
    const { error } = this.#ending;
    const waiters = [...(this.#current ? [this.#current] : []), ...this.#queue.map(({ waiter }) => waiter)];
    for (const waiter of waiters) {
      if (error === undefined) waiter.resolve(undefined);
      else waiter.reject(error);
    }
    if (error === undefined) this.#observations.complete();
    else this.#observations.error(error);
  }

  /** The operators ask for the next step only when they are at rest. */
  async *#steps(): AsyncGenerator<Transition> {
    for (;;) {
      const next = this.#queue.shift();
      if (next) {
        this.#current = next.waiter;
        yield next.transition;
        next.waiter.resolve(undefined);
      } else if (this.#ending) return;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
  }
}
