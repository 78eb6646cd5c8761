import { FlaskConical, LoaderCircle, Shrink, X } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { apiUrl, request } from '../data/server.js';
import { Problem } from '../shell/notices.js';
import { counted } from '../wording.js';
import { EvalForm } from './eval-form.js';

interface Outcome {
  message: string;
  failed?: boolean;
}

/** What a command changes reaches the screen as any other change to the run does. */
export function RunCommands({ run, isLive }: { run: string; isLive: boolean }): ReactElement {
  const [busyWith, setBusyWith] = useState<'compact' | 'eval'>();
  const [outcome, setOutcome] = useState<Outcome>();
  const popover = useRef<HTMLDivElement>(null);

  async function post(command: 'compact' | 'eval', path: string): Promise<void> {
    setBusyWith(command);
    setOutcome(undefined);
    try {
      const { observations, comparison } = await (await request(`${apiUrl(run)}/${path}`, { method: 'POST' })).json();
      setOutcome({ message: comparison?.explanation ?? `Compacted ${counted(observations.length, 'step')}.` });
    } catch (error) {
      setOutcome({ message: (error as Error).message, failed: true });
    }
    setBusyWith(undefined);
  }

  function evaluate(query: URLSearchParams): void {
    popover.current?.hidePopover();
    post('eval', `eval/compare?${query}`);
  }

  const spinner = <LoaderCircle className="spinner" />;
  return (
    <>
      <button
        type="button"
        className="button"
        disabled={busyWith !== undefined || isLive}
        title={isLive ? 'The run is still being recorded' : 'Work out the observations again from the saved steps'}
        onClick={() => post('compact', 'compact')}
      >
        {busyWith === 'compact' ? spinner : <Shrink />} Compact
      </button>
      <button type="button" className="button primary" disabled={busyWith !== undefined} popoverTarget="eval-form">
        {busyWith === 'eval' ? spinner : <FlaskConical />} Evaluate
      </button>
      <div className="card popover" id="eval-form" popover="auto" ref={popover}>
        <EvalForm onSubmit={evaluate} />
      </div>
      {outcome && (
        <div className="card toast">
          {outcome.failed ? <Problem>{outcome.message}</Problem> : <p role="status">{outcome.message}</p>}
          <button type="button" className="button quiet" title="Dismiss" onClick={() => setOutcome(undefined)}>
            <X />
          </button>
        </div>
      )}
    </>
  );
}
