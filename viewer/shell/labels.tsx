import type { ReactElement } from 'react';
import type { Action } from '../../model/action.js';
import type { Route } from '../../model/pixels.js';
import { actionDetail, ROUTE_NAMES } from '../wording.js';

export function ActionLabel({ action }: { action: Action }): ReactElement {
  const detail = actionDetail(action);
  return (
    <span className="action" title={`${action.type} ${detail}`}>
      <b>{action.type.replace('_', ' ')}</b> <bdi>{detail}</bdi>
    </span>
  );
}

export function RouteBadge({ route }: { route: Route }): ReactElement {
  return (
    <span className="badge" data-tone={route}>
      {ROUTE_NAMES[route]}
    </span>
  );
}
