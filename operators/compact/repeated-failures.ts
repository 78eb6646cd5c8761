import { asksForKeyframe } from '../../model/action.js';
import type { Change } from '../../model/diff.js';
import { printable } from '../../model/text.js';
import { withoutTimes } from '../wording/churn.js';
import type { Evidence, Rendering } from './rendering.js';

const MAX_FAILURES = 200;

const isFailure = ({ type, detail }: Change): boolean =>
  type === 'network_error' || type === 'console_error' || (type === 'blocked' && detail.startsWith('blocked request'));
const isLoad = ({ diff }: Evidence): boolean => diff.changes.some(({ type }) => type === 'page_changed');
const pageOf = (url: string): string => url.replace(/[?#].*/s, '');
/** Without its count or durations, and without the query of a GET, which often only defeats a cache. */
const keyOf = ({ detail }: Change): string =>
  withoutTimes(detail)
    .replace(/ \(\d+ times\)$/, '')
    .replace(/^(GET \S+?)\?\S*/, '$1');

/** The failures that come with every page of a site, such as a blocked tracker, so that they are told once. */
export class RepeatedFailures {
  /** For each failure, the pages that it was told with. */
  readonly #pages = new Map<string, Set<string>>();

  /** The step without them. A failure that an action causes, or that may be this page's own, stays. */
  omit(evidence: Evidence): Evidence {
    if (asksForKeyframe(evidence.action)) this.#pages.clear();
    const page = pageOf(evidence.after.state.url);
    if (!isLoad(evidence)) return evidence;
    const isRetry = pageOf(evidence.before.state.url) === page;
    const isRepeat = (change: Change): boolean => {
      const pages = this.#pages.get(keyOf(change));
      if (!pages || isRetry) return false;
      const [, method, target = ''] = /^([A-Z]+) (\S+)/.exec(change.detail) ?? [];
      if (method && page.endsWith(pageOf(target))) return false;
      // What writes may be the agent's own form, which fails each time that it is sent.
      if (method && method !== 'GET' && !target.includes('://')) return false;
      return pages.size > 1 || !pages.has(page);
    };
    const changes = evidence.diff.changes.filter((change) => !(isFailure(change) && isRepeat(change)));
    return { ...evidence, diff: { ...evidence.diff, changes } };
  }

  note(evidence: Evidence, { text }: Rendering): void {
    if (!isLoad(evidence) && evidence.step > 1) return;
    for (const change of evidence.diff.changes.filter(isFailure)) {
      if (this.#pages.size >= MAX_FAILURES || !text.lines.includes(`! ${printable(change.detail)}`)) continue;
      const pages = this.#pages.get(keyOf(change)) ?? new Set();
      if (pages.size < 2) this.#pages.set(keyOf(change), pages.add(pageOf(evidence.after.state.url)));
    }
  }
}
