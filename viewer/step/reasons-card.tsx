import { type ReactElement, useState } from 'react';
import type { ExplanationSection } from '../../model/explain.js';
import { useJson } from '../data/use-json.js';

/** The reasons take a replay of all the steps before, so in a longer run they wait to be asked for. */
const MAX_STEPS_UNASKED = 100;

/** What `bd-flow explain` prints. */
export function ReasonsCard({ url, stepCount }: { url: string; stepCount: number }): ReactElement {
  const [isOpen, setOpen] = useState(stepCount <= MAX_STEPS_UNASKED);
  return (
    <section className="card fact" aria-label="Reasons">
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <h3>Reasons</h3>
        </summary>
        {isOpen && <Reasons key={url} url={url} />}
      </details>
    </section>
  );
}

function Reasons({ url }: { url: string }): ReactElement {
  const { value: sections, error } = useJson<ExplanationSection[]>(url);
  if (error) return <p className="reasons failure">{error}</p>;
  if (!sections) return <p className="reasons muted">Replaying the run up to this step…</p>;
  return (
    <dl className="reasons">
      {sections.map(({ title, lines }) => (
        <div key={title}>
          <dt className="sentence">{title}</dt>
          {[...lines.entries()].map(([place, line]) => (
            <dd key={place} data-nested={line.startsWith(' ')}>
              {line}
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
