import { useEffect, useState } from 'react';
import type { Timeline } from '../../model/view.js';
import { getJson, viewUrl } from './server.js';
import type { Loaded } from './use-json.js';

const RECONNECT_MS = 2000;

/** A run's whole timeline, kept up to date. After the first time, only the steps that are new are fetched. */
export function useTimeline(run: string): Loaded<Timeline> {
  const [loaded, setLoaded] = useState<Loaded<Timeline>>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let value: Timeline | undefined;
    const update = oneAtATime(async () => {
      try {
        value = await caughtUp(run, value, signal);
        setLoaded({ value });
      } catch (error) {
        if (!signal.aborted) setLoaded({ value, error: (error as Error).message });
      }
    });
    update();
    watch(`${viewUrl(run)}/changes`, update, signal);
    return () => controller.abort();
  }, [run]);
  return loaded;
}

async function caughtUp(run: string, known: Timeline | undefined, signal: AbortSignal): Promise<Timeline> {
  // The steps after the last one with an observation may have got theirs since.
  const settled = (known?.steps.findLastIndex(({ cost }) => cost) ?? -1) + 1;
  const query = new URLSearchParams({ version: known?.version ?? '', from: String(settled) });
  const news = await getJson<Timeline>(`${viewUrl(run)}?${query}`, signal);
  return { ...news, from: 0, steps: [...(known?.steps.slice(0, news.from) ?? []), ...news.steps] };
}

/** Calls made while the work is under way become one more round of it. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let calls = 0;
  return async () => {
    if (calls++ > 0) return;
    while (calls > 0) {
      calls = 1;
      await work();
      calls--;
    }
  };
}

/** A browser allows six connections to a server, so a hidden tab gives up its own. */
function watch(url: string, onChange: () => void, signal: AbortSignal): void {
  let source: EventSource | undefined;
  function connect(): void {
    source?.close();
    if (signal.aborted || document.hidden) return;
    source = new EventSource(url);
    source.onmessage = onChange;
    source.onerror = () => {
      // An EventSource gives up at a 404, but the run may be about to be recorded.
      source?.close();
      onChange();
      setTimeout(connect, RECONNECT_MS);
    };
  }
  connect();
  document.addEventListener('visibilitychange', connect, { signal });
  signal.addEventListener('abort', connect);
}
