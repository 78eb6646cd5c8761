import { once } from 'node:events';
import { createRequire } from 'node:module';
import { inPeers } from '../rig/places.mjs';
import { refIn } from './refs.mjs';

export const PLAYWRIGHT_REF = /\[ref=(\w+)\]/;

const SNAPSHOT_MS = 180_000;
const PATIENCE = { timeout: 5000 };

export async function playwrightCore({ url }) {
  const { chromium } = createRequire(import.meta.url)(inPeers('playwright-core'));
  const browser = await chromium.connectOverCDP(url);
  const [page] = browser.contexts()[0].pages();
  const element = (ref) => page.locator(`aria-ref=${ref}`);
  const snapshot = async () => ({ text: await page.ariaSnapshot({ mode: 'ai', timeout: SNAPSHOT_MS }) });

  // An open dialog blocks every other call, so a program would show the agent its message instead.
  let dialog;
  page.on('dialog', (opened) => {
    dialog = opened;
  });
  const dialogOpened = once(page, 'dialog');
  const reply = (acting) =>
    Promise.race([acting, dialogOpened]).then(
      () => ({ text: '' }),
      (error) => ({ text: error.message }),
    );

  return {
    open: (url) => page.goto(url).then(snapshot),
    refOf: (view, name) => refIn(view, name, PLAYWRIGHT_REF),
    clickAndLook: (ref) => element(ref).click().then(snapshot),
    actions: {
      click: ({ ref }) => reply(element(ref).click(PATIENCE)),
      hover: ({ ref }) => reply(element(ref).hover(PATIENCE)),
      type: ({ ref, text }) => reply(element(ref).fill(text, PATIENCE)),
      select: ({ ref, text }) => reply(element(ref).selectOption(text, PATIENCE)),
      async dialog({ accept }) {
        await (accept ? dialog.accept() : dialog.dismiss());
        dialog = undefined;
        return { text: '' };
      },
    },
    look: async () => (dialog ? { text: `${dialog.type()}: ${dialog.message()}` } : snapshot()),
    screenshot: async () => (dialog ? [] : [await page.screenshot()]),
    close: () => browser.close(),
  };
}
