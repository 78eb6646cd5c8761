import './base.css';
import { type ReactElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { CompareScreen } from './compare/compare-screen.js';
import { usePlace } from './data/place.js';
import { RunScreen } from './run/run-screen.js';
import { RunsScreen } from './runs/runs-screen.js';

function App(): ReactElement {
  const { run, against, step, filter = '' } = usePlace();
  if (run === undefined) return <RunsScreen filter={filter} />;
  if (against === undefined) return <RunScreen key={run} id={run} step={step} />;
  return <CompareScreen key={`${run}/${against}`} runs={{ a: run, b: against }} number={step} />;
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
