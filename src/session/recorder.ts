import type { Observable } from 'rxjs';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import type { RunWriter } from '../../sinks/run-folder/index.js';

/** Writes a session's steps and observations as they come, without making an action wait for the disk. */
export class Recorder {
  #accepted: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: RunWriter,
    streams: { transitions$: Observable<Transition>; observations$: Observable<Observation> },
  ) {
    // Whatever ends a stream also reaches the caller, through the action that was under way.
    const error = (): void => {};
    streams.transitions$.subscribe({ next: (transition) => this.#track(run.addTransition(transition)), error });
    streams.observations$.subscribe({ next: (observation) => this.#track(run.addObservation(observation)), error });
  }

  /** Waits only if the disk has fallen far behind, and fails if a write has. */
  ready(): Promise<unknown> {
    return this.#accepted;
  }

  close(): Promise<void> {
    return this.run.close();
  }

  #track(accepted: Promise<void>): void {
    this.#accepted = accepted;
    accepted.catch(() => {});
  }
}
