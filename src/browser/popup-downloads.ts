import { filter, type Observable } from 'rxjs';
import { type BegunDownload, type CdpSession, eventsOf } from '../../sources/cdp/port.js';

/**
 * The downloads of tabs that pages open from now on. A tab that opens only to download is gone before Playwright
 * shows it to us, so these must come from the browser's own session.
 */
export async function popupDownloads(browser: CdpSession): Promise<Observable<BegunDownload>> {
  const popups = new Set<string>();
  // Those that are open already are announced before the reply.
  await browser.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
  eventsOf(browser, 'Target.targetCreated').subscribe(({ targetInfo: { targetId, openerId } }) => {
    if (openerId) popups.add(targetId);
  });
  eventsOf(browser, 'Target.targetDestroyed').subscribe(({ targetId }) => popups.delete(targetId));
  // Events come only with a setting, which would replace that of any other client. So it is made for an empty context.
  const { browserContextId } = await browser.send('Target.createBrowserContext', { disposeOnDetach: true });
  await browser.send('Browser.setDownloadBehavior', { behavior: 'default', browserContextId, eventsEnabled: true });
  return eventsOf(browser, 'Browser.downloadWillBegin').pipe(filter(({ frameId }) => popups.has(frameId)));
}
