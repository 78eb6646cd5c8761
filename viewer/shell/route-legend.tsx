import type { ReactElement, ReactNode } from 'react';
import { entriesOf, ROUTE_NAMES } from '../wording.js';

export function RouteLegend({ children }: { children?: ReactNode }): ReactElement {
  return (
    <ul className="legend">
      {entriesOf(ROUTE_NAMES).map(([route, name]) => (
        <li key={route} data-tone={route}>
          {name}
        </li>
      ))}
      {children}
    </ul>
  );
}
