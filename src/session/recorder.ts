import type { Observable } from 'rxjs';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import type { RunWriter } from '../../sinks/run-folder/index.js';

/** The run's start URL and metadata, masked by what is known now: a goal may name a password that is typed later. */
export type Describe = () => Parameters<RunWriter['describe']>[0];

/** Writes a session's steps and observations as they come, without making an action wait for the disk. */
export class Recorder {
  #accepted: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: RunWriter,
    streams: { transitions$: Observable<Transition>; observations$: Observable<Observation> },
    describe?: Describe,
  ) {
    // Whatever ends a stream also reaches the caller, through the action that was under way.
    const error = (): void => {};
    let described = JSON.stringify(describe?.());
    const addStep = (transition: Transition): void => {
      const description = describe?.();
      if (description && JSON.stringify(description) !== described) this.#track(run.describe(description));
      described = JSON.stringify(description);
      this.#track(run.addTransition(transition));
    };
    streams.transitions$.subscribe({ next: addStep, error });
    streams.observations$.subscribe({ next: (observation) => this.#track(run.addObservation(observation)), error });
  }

  /** Waits only if the disk has fallen far behind, and fails if a write has. */
  ready(): Promise<unknown> {
    return this.#accepted;
  }

  stored(): Promise<void> {
    return this.run.flush();
  }

  close(): Promise<void> {
    return this.run.close();
  }

  #track(accepted: Promise<void>): void {
    this.#accepted = accepted;
    accepted.catch(() => {});
  }
}
