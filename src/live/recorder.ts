import type { Observable } from 'rxjs';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import type { RunWriter } from '../../sinks/run-folder/index.js';

export interface Recording {
  /** The run, or how to make it once there is a first step. */
  run: RunWriter | ((first: Transition) => Promise<RunWriter>);
  /** The run's start URL and metadata, masked by what is known now: a goal may name a password that is typed later. */
  describe?(): Parameters<RunWriter['describe']>[0];
  onFailure?(error: unknown): void;
}

/** Writes steps and observations as they come, without making an action wait for the disk. */
export class Recorder {
  #run: Promise<RunWriter> | undefined;
  #accepted: Promise<unknown> | undefined;

  constructor(
    streams: { transitions$: Observable<Transition>; observations$: Observable<Observation> },
    { run, describe, onFailure = () => {} }: Recording,
  ) {
    if (typeof run !== 'function') this.#run = Promise.resolve(run);
    const write = (task: (writer: RunWriter) => Promise<void>): void => {
      this.#accepted = this.#run?.then(task);
      this.#accepted?.catch(onFailure);
    };
    // Whatever ends a stream also reaches the caller, as the pipeline's failure.
    const error = (): void => {};
    let described = JSON.stringify(describe?.());
    const addStep = (transition: Transition): void => {
      if (typeof run === 'function') this.#run ??= run(transition);
      const description = describe?.();
      if (description && JSON.stringify(description) !== described) write((writer) => writer.describe(description));
      described = JSON.stringify(description);
      write((writer) => writer.addTransition(transition));
    };
    streams.transitions$.subscribe({ next: addStep, error });
    streams.observations$.subscribe({ next: (it) => write((writer) => writer.addObservation(it)), error });
  }

  /** Waits only if the disk has fallen far behind, and fails if a write has. */
  async ready(): Promise<void> {
    await this.#accepted;
  }

  async stored(): Promise<void> {
    await (await this.#run)?.flush();
  }

  async close(): Promise<void> {
    await (await this.#run)?.close();
  }
}
