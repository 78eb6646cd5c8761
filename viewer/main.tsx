import './base.css';
import { type ReactElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { usePlace } from './data/place.js';
import { RunScreen } from './run/run-screen.js';
import { RunsScreen } from './runs/runs-screen.js';

function App(): ReactElement {
  const { run, step, filter = '' } = usePlace();
  return run === undefined ? <RunsScreen filter={filter} /> : <RunScreen key={run} id={run} step={step} />;
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
