import type { Action } from '../../model/action.js';
import type { PageState } from '../../model/state.js';
import type { Transition } from '../../model/transition.js';
import type { TreeNode } from '../../model/tree.js';
import { Elements } from './elements.js';

/** The action to predict, and the page on which it was chosen. No predictor sees this. */
export interface RecordedMove {
  action: Action;
  /** Absent if the action has no target, or if the run does not say what its selector matched. */
  element: TreeNode | undefined;
  page: Elements;
}

export function recordedMove({ action, result }: Transition, state: PageState): RecordedMove {
  const page = new Elements(state);
  const aim = action.target ?? action.point;
  const { target } = result;
  // An element that came after the agent's last look is in no state that the agent saw.
  const actedOn = target && (page.byRef(target.ref) ?? { ref: target.ref, role: target.role, name: target.name });
  return { action, page, element: aim == null ? undefined : (actedOn ?? page.find(aim, action.type)) };
}
