import type { ReactElement } from 'react';
import type { RunSummary } from '../../model/view.js';
import { linkTo } from '../data/place.js';
import { fileUrl } from '../data/server.js';
import { Thumbnail } from '../shell/thumbnail.js';
import { count, entriesOf, evalDetails, moment, ROUTE_NAMES, saving } from '../wording.js';

export function RunRow({ run }: { run: RunSummary }): ReactElement {
  const isCompacted = run.observed_steps > 0;
  return (
    <tr>
      <td>
        <a className="run-name" href={linkTo({ run: run.id })}>
          <Thumbnail url={run.screenshot && fileUrl(run.id, run.screenshot, run.updated)} />
          <span>
            <b>{run.id}</b>
            {run.error ? <small className="failure">{run.error}</small> : <small className="clip">{run.goal}</small>}
          </span>
        </a>
      </td>
      <td className="figure">
        {count(run.steps)}
        {run.failed_steps > 0 && <small className="failure">{count(run.failed_steps)} failed</small>}
      </td>
      <td>{isCompacted ? <RouteBar run={run} /> : <small>{run.steps > 0 ? 'Not compacted' : '–'}</small>}</td>
      <td className="figure">
        <b>{saving(run)}</b>
        {isCompacted && (
          <small>
            {count(run.tokens)} vs {count(run.baseline_tokens)}
          </small>
        )}
      </td>
      <td className="figure">
        <EvalResults evals={run.evals} />
      </td>
      <td className="figure">
        <small>{run.updated ? moment(run.updated) : '–'}</small>
      </td>
    </tr>
  );
}

function RouteBar({ run }: { run: RunSummary }): ReactElement {
  const used = entriesOf(run.routes).filter(([, steps]) => steps > 0);
  const label = used.map(([route, steps]) => `${ROUTE_NAMES[route]}: ${count(steps)}`).join(', ');
  return (
    <span className="route-bar" role="img" aria-label={label} title={label}>
      {used.map(([route, steps]) => (
        <span key={route} data-tone={route} style={{ flexGrow: steps }}>
          {count(steps)}
        </span>
      ))}
    </span>
  );
}

function EvalResults({ evals }: Pick<RunSummary, 'evals'>): ReactElement {
  const { compact } = evals;
  return (
    <>
      <b>{compact ? `${count(compact.passed_steps)} of ${count(compact.evaluated_steps)}` : '–'}</b>
      <small>{evalDetails(evals).join(', ')}</small>
    </>
  );
}
