import { FlaskConical, LoaderCircle, Shrink, X } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { Problem } from '../shell/notices.js';
import { EvalForm } from './eval-form.js';
import type { Commands } from './use-commands.js';

interface RunCommandsProps {
  commands: Commands;
  isLive: boolean;
  hasGoal: boolean;
}

export function RunCommands({ commands, isLive, hasGoal }: RunCommandsProps): ReactElement {
  const popover = useRef<HTMLDivElement>(null);
  const isBusy = commands.running !== undefined;

  function evaluate(query: URLSearchParams): void {
    popover.current?.hidePopover();
    commands.evaluate(query);
  }

  return (
    <>
      <button
        type="button"
        className="button"
        disabled={isBusy || isLive}
        title={isLive ? 'The run is still being recorded' : 'Work out the observations again from the saved steps'}
        onClick={commands.compact}
      >
        <Shrink /> Compact
      </button>
      <button type="button" className="button primary" disabled={isBusy} popoverTarget="eval-form">
        <FlaskConical /> Evaluate
      </button>
      <div className="card popover" id="eval-form" popover="auto" ref={popover}>
        <EvalForm hasGoal={hasGoal} onSubmit={evaluate} />
      </div>
    </>
  );
}

/** A bar of its own, so that it covers nothing. */
export function CommandStatus({ running, outcome, dismiss }: Commands): ReactElement | undefined {
  if (running) {
    return (
      <div className="command-status">
        <LoaderCircle className="spinner" />
        <p role="status">{running.name === 'eval' ? 'Evaluating…' : 'Compacting…'}</p>
        <button type="button" className="button" onClick={() => running.controller.abort()}>
          Cancel
        </button>
      </div>
    );
  }
  return (
    outcome && (
      <div className="command-status">
        {outcome.failed ? (
          <Problem>{outcome.message}</Problem>
        ) : (
          <p role="status">
            {outcome.warning && <b className="warning">{outcome.warning} </b>}
            {outcome.message}
          </p>
        )}
        <button type="button" className="button quiet" title="Dismiss" onClick={dismiss}>
          <X />
        </button>
      </div>
    )
  );
}
