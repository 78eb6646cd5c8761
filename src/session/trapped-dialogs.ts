import { exhaustMap, filter, interval, mergeMap, type Observable, switchMap, take, takeUntil } from 'rxjs';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import { type CdpSession, eventsOf } from '../../sources/cdp/port.js';
import { isBetweenPages } from '../actions/navigation.js';

const CHECK_EVERY_MS = 200;
/** Chromium refuses this scheme outright: the navigation asks nothing, sends nothing and leaves no history. */
const NOWHERE = 'nntp:none';

/**
 * Dismisses a dialog that is open when the next page is ready. That page cannot come in until the dialog is answered,
 * and by then CDP can no longer answer it. The start of another navigation closes it.
 */
export function dismissTrappedDialogs(session: CdpSession): Observable<unknown> {
  const isTrapped = (): Promise<boolean> => session.send('Page.getNavigationHistory').then(() => false, isBetweenPages);
  return eventsOf(session, 'Page.javascriptDialogOpening').pipe(
    switchMap(() =>
      interval(CHECK_EVERY_MS).pipe(
        exhaustMap(isTrapped),
        takeUntil(eventsOf(session, 'Page.javascriptDialogClosed')),
        filter(Boolean),
        take(1),
      ),
    ),
    mergeMap(() => session.send('Page.navigate', { url: NOWHERE }).catch(ignoreFailure)),
  );
}
