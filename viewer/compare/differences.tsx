import type { ReactElement } from 'react';
import type { Difference } from '../../model/comparison.js';
import { count } from '../wording.js';
import { type Pair, RUN_KEYS, type Runs } from './pairs.js';

export const TONES = { a: 'removed', b: 'added' } as const;

/** What each run has that the other lacks, above that run's column. */
export function Differences({ runs, pair: { differences, more } }: { runs: Runs; pair: Pair }): ReactElement {
  if (differences.length === 0) return <p className="differences muted">Nothing new differs at this step.</p>;
  return (
    <div className="differences">
      <table aria-label="Differences">
        <thead>
          <tr>
            {RUN_KEYS.map((key) => (
              <th key={key}>Only in {runs[key]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...differences.entries()].map(([place, difference]) => (
            <tr key={place}>
              {RUN_KEYS.map((key) => (
                <Cell key={key} runKey={key} difference={difference} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more ? <p className="muted">and {count(more)} more</p> : undefined}
    </div>
  );
}

function Cell({ runKey, difference }: { runKey: keyof Runs; difference: Difference }): ReactElement {
  const { kind, within, [runKey]: text } = difference;
  if (!text) return <td />;
  return (
    <td data-tone={TONES[runKey]}>
      <span className="badge">{kind}</span> <code>{text}</code> {within && <span className="muted">in {within}</span>}
    </td>
  );
}
