import type { ReactElement } from 'react';
import { NO_GOAL } from './use-commands.js';

interface EvalFormProps {
  hasGoal: boolean;
  onSubmit: (query: URLSearchParams) => void;
}

export function EvalForm({ hasGoal, onSubmit }: EvalFormProps): ReactElement {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)]);
        onSubmit(new URLSearchParams(fields));
      }}
    >
      <p className="muted">Predicts each next action from the compact observations, and again from a baseline.</p>
      {!hasGoal && <p className="warning">{NO_GOAL}</p>}
      <label>
        Predictor
        <select name="predictor">
          <option value="heuristic">Heuristic (offline)</option>
          <option value="llm">LLM (uses your API key)</option>
        </select>
      </label>
      <label>
        Baseline
        <select name="baseline_context_mode">
          <option value="vision_full_state">Whole page as text, and a screenshot</option>
          <option value="full_state">Whole page as text</option>
        </select>
      </label>
      <button type="submit" className="button primary">
        Run evaluation
      </button>
    </form>
  );
}
