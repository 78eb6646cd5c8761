import { useEffect, useState } from 'react';
import type { EvalComparison } from '../../model/eval.js';
import { apiUrl, request } from '../data/server.js';
import { counted } from '../wording.js';

export const NO_GOAL =
  'This run has no goal to predict from, so its score says little. bd-flow eval --goal gives it one.';

export interface Outcome {
  message: string;
  warning?: string;
  failed?: boolean;
}

export interface Commands {
  running?: { name: 'compact' | 'eval'; controller: AbortController };
  outcome?: Outcome;
  compact(): void;
  evaluate(query: URLSearchParams): void;
  dismiss(): void;
}

/** What a command changes reaches the screen as any other change to the run does. */
export function useCommands(run: string): Commands {
  const [running, setRunning] = useState<Commands['running']>();
  const [outcome, setOutcome] = useState<Outcome>();
  // One that was left behind could not be cancelled, and would hold up every later one.
  useEffect(() => () => running?.controller.abort(), [running]);

  async function post<Body>(name: 'compact' | 'eval', path: string, tell: (body: Body) => Outcome): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    setRunning({ name, controller });
    setOutcome(undefined);
    try {
      setOutcome(tell(await (await request(`${apiUrl(run)}/${path}`, { method: 'POST', signal })).json()));
    } catch (error) {
      setOutcome(signal.aborted ? { message: 'Cancelled.' } : { message: (error as Error).message, failed: true });
    }
    setRunning(undefined);
  }

  return {
    running,
    outcome,
    compact: () =>
      post<{ observations: unknown[] }>('compact', 'compact', ({ observations }) => ({
        message: `Compacted ${counted(observations.length, 'step')}.`,
      })),
    evaluate: (query) =>
      post<{ comparison: EvalComparison }>('eval', `eval/compare?${query}`, ({ comparison }) => ({
        message: comparison.explanation,
        warning: comparison.compact.goal === null ? NO_GOAL : undefined,
      })),
    dismiss: () => setOutcome(undefined),
  };
}
