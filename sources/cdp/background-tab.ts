import type { CdpSession } from './port.js';

/** A tab in front has nearly always answered by now. */
const OVERDUE_MS = 150;
const MINIMAL_SCREENCAST = { format: 'jpeg', maxWidth: 16, maxHeight: 16 } as const;

/**
 * A tab behind another draws nothing, so its screenshot never comes, unless it is being cast. This casts it for as
 * long as a screenshot is overdue, which leaves the user in the tab that they chose. A session has only one
 * screencast, so this takes a spare one.
 */
export function drawnInBackground(session: CdpSession, openSpare: () => Promise<CdpSession>): CdpSession {
  let spare: Promise<CdpSession> | undefined;
  const onSpare = (task: (it: CdpSession) => Promise<unknown>): void => {
    spare ??= openSpare();
    spare.then(task).catch(() => {});
  };
  /** Only the latest call counts, so that one which is never answered cannot keep the screencast running. */
  let latest: Promise<unknown> | undefined;
  let casting = false;
  const send: CdpSession['send'] = (method, ...params) => {
    const reply = session.send(method, ...params);
    if (method !== 'Page.captureScreenshot') return reply;
    latest = reply;
    const overdue = setTimeout(() => {
      if (casting || latest !== reply) return;
      casting = true;
      onSpare((it) => it.send('Page.startScreencast', MINIMAL_SCREENCAST));
    }, OVERDUE_MS).unref();
    return reply.finally(() => {
      clearTimeout(overdue);
      if (!casting || latest !== reply) return;
      casting = false;
      onSpare((it) => it.send('Page.stopScreencast'));
    });
  };
  return { events$: session.events$, send };
}
