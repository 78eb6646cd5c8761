import { Subject } from 'rxjs';
import type { SourceEvent } from '../../model/event.js';
import type { Observation } from '../../model/observation.js';
import { defaultChain } from '../../operators/built-in.js';
import { assertRunIsNew, createRun } from '../../sinks/run-folder/index.js';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import type { Endpoint } from '../../sources/cdp/endpoint.js';
import { prepareCaptureFolder } from '../live/capture-log.js';
import { Pipeline } from '../live/pipeline.js';
import { settingsOf } from '../session/settings.js';
import type { SessionOptions } from '../session-options.js';
import { type BrowserWatchOptions, watchBrowser } from './watch-browser.js';

export interface TailOptions extends Omit<SessionOptions, 'signal'>, Pick<BrowserWatchOptions, 'signal' | 'onStatus'> {
  onEvent?(event: SourceEvent): void;
  onObservation?(observation: Observation): void;
}

/** Observes a browser that someone else drives. Resolves when it has stopped, and every step is out and on disk. */
export async function tailBrowser(endpoint: Endpoint, options: TailOptions): Promise<void> {
  const { runId, runsDir, force } = options;
  const settings = settingsOf(options);
  if (runId !== undefined) await assertRunIsNew({ runId, runsDir, force });
  prepareCaptureFolder(options);

  const events = new Subject<SourceEvent>();
  events.subscribe(options.onEvent);
  const pipeline = new Pipeline(events, options.through ?? defaultChain(), settings);
  const unwritten = new AbortController();
  // The run is made with its first step, so that it is not replaced by one that never started.
  if (runId !== undefined)
    pipeline.record({
      run: ({ after }) => createRun({ runId, runsDir, force, settings, startUrl: after.state.url }),
      onFailure: (error) => unwritten.abort(error),
    });
  pipeline.observations$.subscribe({ next: options.onObservation, error: ignoreFailure });

  try {
    const signal = AbortSignal.any([options.signal, pipeline.failed, unwritten.signal]);
    await watchBrowser(endpoint, { ...options, signal, onEvent: (event) => events.next(event) });
  } finally {
    events.complete();
    await pipeline.end();
  }
  pipeline.failed.throwIfAborted();
  unwritten.signal.throwIfAborted();
}
