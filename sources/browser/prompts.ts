import { filter, map, merge, type Observable } from 'rxjs';
import type { BrowserEvent } from '../../model/happening.js';
import { type CdpSession, eventsOf } from '../cdp/port.js';

export const FILE_CHOOSER = 'a file chooser opened; use upload on the same target';
const PASSWORD = 'the site asks for a user name and password (HTTP authentication)';
/** For other schemes, such as Bearer, the browser asks nobody. */
const PROMPTING_SCHEME = /^(basic|digest|ntlm|negotiate)\b/im;

/** What the browser would ask a person, in a window of its own. */
export function prompts(session: CdpSession): Observable<BrowserEvent> {
  const challenges$ = eventsOf(session, 'Network.responseReceived').pipe(
    filter(
      ({ type, response: { status, headers } }) =>
        type === 'Document' &&
        status === 401 &&
        Object.entries(headers).some(
          ([name, value]) => /^www-authenticate$/i.test(name) && PROMPTING_SCHEME.test(value),
        ),
    ),
  );
  return merge(
    eventsOf(session, 'Page.fileChooserOpened').pipe(map(() => FILE_CHOOSER)),
    challenges$.pipe(map(() => PASSWORD)),
  ).pipe(map((message) => ({ type: 'notice', message })));
}
