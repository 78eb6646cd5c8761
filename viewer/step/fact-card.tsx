import type { ReactElement, ReactNode } from 'react';

interface FactCardProps {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}

export function FactCard({ title, aside, children }: FactCardProps): ReactElement {
  return (
    <section className="card fact" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Named figures in a row. Those with no value are left out. */
export function Readings({ of }: { of: Record<string, string | undefined> }): ReactElement {
  const known = Object.entries(of).filter(([, value]) => value !== undefined);
  return (
    <dl className="readings">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
