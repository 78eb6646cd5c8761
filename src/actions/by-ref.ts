import type { Located } from '../../operators/track-page/query.js';
import type { TabConnection } from '../../sources/browser/tab-connection.js';
import { type ActionContext, ActionFailure, type Found } from './context.js';

/** The element that the agent was shown under this ref, or a failure that says what has become of it. */
export function findByRef(context: ActionContext, ref: string): Found {
  const located = context.query.lookUp(ref);
  if (typeof located === 'string')
    throw new ActionFailure(located, context.query.holderOf(ref) ? undefined : 'no_target');
  return foundAt(context, located);
}

export function foundAt(context: ActionContext, { document, id, node }: Located): Found {
  const holds = (tab: TabConnection) => [...tab.probes.values()].find((probe) => probe.document === document);
  const probe = holds(context.tab);
  if (probe) return { probe, id, node };
  const tab = context.source.tabs.find(holds);
  if (tab) throw new ActionFailure(`${node.ref} is in tab ${tab.id}: use switch_tab first`);
  throw new ActionFailure(`${node.ref} is no longer on the page`, 'no_target');
}
