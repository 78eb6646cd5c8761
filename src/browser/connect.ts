import type { Size } from '../../model/geometry.js';
import type { Endpoint } from '../../sources/cdp/endpoint.js';
import { heartbeat } from '../../sources/cdp/heartbeat.js';
import { ignoreFailure, within } from '../../sources/live/deadline.js';
import { chromium } from './playwright.js';
import type { BrowserRuntime } from './runtime.js';

const DISCONNECT_MS = 3000;

/** The first tab of a browser that is running already. Releasing it only disconnects. */
export async function connect(endpoint: Endpoint, viewport: Size | undefined): Promise<BrowserRuntime> {
  const cdpUrl = await endpoint.socketUrl();
  const browser = await chromium()
    .connectOverCDP(cdpUrl)
    .catch((error: unknown) => {
      throw endpoint.unreachable(error);
    });
  const disconnect = async (): Promise<void> => within(DISCONNECT_MS, browser.close());
  try {
    // A hosted browser's settings belong to the context and the page that it comes with.
    const context = browser.contexts()[0] ?? (await browser.newContext());
    const page = context.pages()[0] ?? (await context.newPage());
    if (viewport) {
      await page.setViewportSize(viewport);
      context.on('page', (opened) => opened.setViewportSize(viewport).catch(ignoreFailure));
    }
    const session = await browser.newBrowserCDPSession();
    const beat = heartbeat(() => session.send('Browser.getVersion')).subscribe({ error: disconnect });
    const release = (): Promise<void> => {
      beat.unsubscribe();
      return disconnect();
    };
    return { page, mode: 'local', cdpUrl, release };
  } catch (error) {
    await disconnect();
    throw error;
  }
}
