import { Subject } from 'rxjs';
import type { SourceEvent } from '../../model/event.js';
import type { Observation } from '../../model/observation.js';
import type { Transition } from '../../model/transition.js';
import { defaultChain } from '../../operators/built-in.js';
import { settle } from '../../operators/settle/index.js';
import { assertRunIsNew, createRun, type RunWriter } from '../../sinks/run-folder/index.js';
import type { Endpoint } from '../../sources/cdp/endpoint.js';
import { ChainRunner } from '../session/chain-runner.js';
import { settingsOf } from '../session/settings.js';
import type { SessionOptions } from '../session-options.js';
import { type BrowserWatchOptions, watchBrowser } from './watch-browser.js';

export interface TailOptions extends Omit<SessionOptions, 'signal'>, Pick<BrowserWatchOptions, 'signal' | 'onStatus'> {
  onObservation(observation: Observation): void;
}

/** Observes a browser that someone else drives. Resolves when it has stopped, and every step is out and on disk. */
export async function tailBrowser(endpoint: Endpoint, options: TailOptions): Promise<void> {
  const { runId, runsDir, force } = options;
  const settings = settingsOf(options);
  if (runId !== undefined) await assertRunIsNew({ runId, runsDir, force });
  const failed = new AbortController();
  const fail = (error: unknown): void => failed.abort(error);

  // The run is made with its first step, so that it is not replaced by one that never started.
  let run: Promise<RunWriter> | undefined;
  const chain = new ChainRunner(options.through ?? defaultChain());
  const onTransition = (transition: Transition): void => {
    if (runId !== undefined)
      run ??= createRun({ runId, runsDir, force, settings, startUrl: transition.after.state.url });
    run?.then((writer) => writer.addTransition(transition)).catch(fail);
    chain.submit(transition).catch(fail);
  };
  const onObservation = (observation: Observation): void => {
    run?.then((writer) => writer.addObservation(observation)).catch(fail);
    options.onObservation(observation);
  };
  const events = new Subject<SourceEvent>();
  events.pipe(settle(settings)).subscribe({ next: onTransition, error: fail });
  chain.observations$.subscribe({ next: onObservation, error: fail });

  try {
    const signal = AbortSignal.any([options.signal, failed.signal]);
    await watchBrowser(endpoint, { ...options, signal, onEvent: (event) => events.next(event) });
  } finally {
    await chain.end();
    await (await run)?.close();
  }
  failed.signal.throwIfAborted();
}
