import { useSyncExternalStore } from 'react';

/** Where the viewer is, as the address says after its `#`. */
export interface Place {
  run?: string;
  step?: number;
}

export function linkTo({ run, step }: Place): string {
  if (run === undefined) return '#/';
  return `#/runs/${encodeURIComponent(run)}${step === undefined ? '' : `/steps/${step}`}`;
}

/** Stepping through a run leaves no trail in the history, so Back leaves the run. */
export function showStep(run: string, step: number): void {
  location.replace(linkTo({ run, step }));
}

export function currentPlace(): Place {
  return placeAt(location.hash);
}

export function usePlace(): Place {
  return placeAt(useSyncExternalStore(onHashChange, () => location.hash));
}

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

function placeAt(hash: string): Place {
  const [, run, step] = /^#\/runs\/([^/]+)(?:\/steps\/(\d+))?/.exec(hash) ?? [];
  try {
    return { run: run && decodeURIComponent(run), step: step ? Number(step) : undefined };
  } catch {
    return { run };
  }
}
