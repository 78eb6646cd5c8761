import { useSyncExternalStore } from 'react';

/** Where the viewer is, as the address says after its `#`. */
export interface Place {
  run?: string;
  /** The run that it is compared with. */
  against?: string;
  /** In a comparison, the number of a pair of steps; 0 for the pages that the runs start from. */
  step?: number;
  /** Of the list of runs. */
  filter?: string;
}

/** The state of a history entry that a key has led to. */
const IN_PASSING = 'in passing';

export function linkTo({ run, against, step, filter }: Place): string {
  if (run === undefined) return filter ? `#/?${new URLSearchParams({ filter })}` : '#/';
  const other = against === undefined ? '' : `/against/${encodeURIComponent(against)}`;
  return `#/runs/${encodeURIComponent(run)}${other}${step === undefined ? '' : `/steps/${step}`}`;
}

/** As a link does: Back returns to where the viewer was. */
export function goTo(place: Place): void {
  location.assign(linkTo(place));
}

/** A row of such moves is one entry in the history, so Back returns to where they began. */
export function passTo(place: Place): void {
  if (linkTo(place) === location.hash) return;
  history[history.state === IN_PASSING ? 'replaceState' : 'pushState'](IN_PASSING, '', linkTo(place));
  dispatchEvent(new Event('hashchange'));
}

/** Leaves no entry in the history. The screen follows at once, as a field that is being typed in needs. */
export function replaceWith(place: Place): void {
  history.replaceState(history.state, '', linkTo(place));
  dispatchEvent(new Event('hashchange'));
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
  const [, run, against, step] = /^#\/runs\/([^/]+)(?:\/against\/([^/]+))?(?:\/steps\/(\d+))?/.exec(hash) ?? [];
  if (!run) return { filter: new URLSearchParams(hash.slice('#/'.length)).get('filter') ?? undefined };
  return { run: decoded(run), against: against && decoded(against), step: step ? Number(step) : undefined };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
