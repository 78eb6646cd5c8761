import type { BrowserEvent } from '../../model/happening.js';
import type { ErrorLog, FlatState } from '../../model/run.js';
import { type PageState, toPageElement } from '../../model/state.js';
import { descendants } from '../../model/tree.js';

const MAX_LOGGED_ERRORS = 100;

export const NO_ERRORS: ErrorLog = { console_errors: [], network_errors: [] };

/** The tree as the lists that readers of the Python format expect. Replay does not use them. */
export function flatLists(state: PageState): Pick<FlatState, 'text' | 'interactive'> {
  const boxes = new Map(state.layout.toReversed().map(({ ref, box }) => [ref, box]));
  const nodes = [...descendants(state.tree)].slice(1);
  return {
    text: nodes.flatMap(({ name }) => name || []),
    interactive: nodes
      .filter((node) => node.control || node.role === 'canvas')
      .map((node) => toPageElement(node, boxes.get(node.ref))),
  };
}

/** The log with a step's errors added; the same object if there were none. */
export function withErrorsOf(events: readonly BrowserEvent[], log: ErrorLog): ErrorLog {
  const logged = events.flatMap((event) => (event.type === 'console_error' ? event.message : []));
  const failed = events.flatMap((event) =>
    event.type === 'network_error'
      ? [event.method, event.url, event.status, event.reason].filter(Boolean).join(' ')
      : [],
  );
  if (logged.length + failed.length === 0) return log;
  return {
    console_errors: [...log.console_errors, ...logged].slice(-MAX_LOGGED_ERRORS),
    network_errors: [...log.network_errors, ...failed].slice(-MAX_LOGGED_ERRORS),
  };
}
