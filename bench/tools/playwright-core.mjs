import { createRequire } from 'node:module';
import { inPeers } from '../rig/places.mjs';
import { refIn } from './refs.mjs';

export const PLAYWRIGHT_REF = /\[ref=(\w+)\]/;

const SNAPSHOT_MS = 180_000;

export async function playwrightCore({ url }) {
  const { chromium } = createRequire(import.meta.url)(inPeers('playwright-core'));
  const browser = await chromium.connectOverCDP(url);
  const [page] = browser.contexts()[0].pages();
  const look = async () => ({ text: await page.ariaSnapshot({ mode: 'ai', timeout: SNAPSHOT_MS }) });
  return {
    open: (url) => page.goto(url).then(look),
    refOf: (view, name) => refIn(view, name, PLAYWRIGHT_REF),
    clickAndLook: (ref) => page.locator(`aria-ref=${ref}`).click().then(look),
    close: () => browser.close(),
  };
}
