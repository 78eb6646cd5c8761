import type { Change } from '../../../model/diff.js';
import { groupBy } from '../../../model/sequence.js';
import type { PageState } from '../../../model/state.js';
import { printable } from '../../../model/text.js';
import { dialogWords } from '../../wording/event.js';
import { passage } from '../passage.js';
import { isEdit } from './edits.js';
import { countOnlyEntry, type Entry, fixedEntry } from './entry.js';
import { isStructural } from './structure.js';

/** Changes to the page's state, which a keyframe shows by itself. */
const STATE_TYPES = new Set([
  'page_changed',
  'url_changed',
  'title_changed',
  'scroll_changed',
  'selection_changed',
  'focus_changed',
  'modal_opened',
  'modal_closed',
]);
const MAX_EVENTS_PER_TYPE = 6;

/** Entries for what no view of the page would show: browser events, text that came and went, and a user's own changes. */
export function eventEntries(changes: readonly Change[], { dialog }: PageState): Entry[] {
  const isStillOpen = ({ type, detail }: Change): boolean =>
    type === 'dialog_opened' && dialog !== undefined && detail === dialogWords(dialog);
  const events = changes.filter(
    (change) => !STATE_TYPES.has(change.type) && !isEdit(change) && !isStructural(change) && !isStillOpen(change),
  );
  const overflow = new Set([...groupBy(events, kindOf).values()].flatMap((alike) => alike.slice(MAX_EVENTS_PER_TYPE)));
  return events.map((change) =>
    overflow.has(change)
      ? countOnlyEntry([change])
      : fixedEntry(passage(`! ${printable(change.detail)}`), { changes: [change], inView: true }),
  );
}

/** A page's blocked trackers must not push out the word that the agent's own link was blocked. */
function kindOf({ type, detail }: Change): string {
  return type === 'blocked' && detail.startsWith('blocked page') ? 'blocked page' : type;
}
