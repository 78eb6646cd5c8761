// One Chromium, started the same way for every tool, that can resolve nothing but loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import connect from 'chrome-remote-interface';
import { findChromium } from '../../dist/src/browser/find-chromium.js';
import { withScratch } from './scratch.mjs';

export const VIEWPORT = { width: 1280, height: 720 };

const FLAGS = [
  '--headless=new',
  '--no-sandbox',
  '--no-first-run',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...['background-networking', 'component-update', 'sync', 'quic', 'smooth-scrolling'].map((it) => `--disable-${it}`),
  // The address bar's own pages would load while the first steps are timed.
  '--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup',
  '--hide-scrollbars',
  '--remote-debugging-port=0',
];

/** Runs `work` with a new browser: its debugging `port`, its `url`, and a `folder` that goes when it does. */
export function withChromium(work) {
  return withScratch(async (folder) => {
    const args = [...FLAGS, `--user-data-dir=${path.join(folder, 'profile')}`, 'about:blank'];
    // Downloads go under HOME.
    const env = { ...process.env, HOME: folder };
    const child = spawn(await findChromium(), args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    const exited = once(child, 'exit');
    try {
      const port = await portOf(child);
      const browser = { port, url: `http://127.0.0.1:${port}`, folder };
      await withTab(browser, sizeWindow);
      return await work(browser);
    } finally {
      child.kill();
      await exited;
    }
  });
}

/** A raw CDP connection to the browser's first tab. */
export async function connectToTab({ port }) {
  const address = { host: '127.0.0.1', port };
  for (;;) {
    const target = (await connect.List(address)).find(({ type }) => type === 'page');
    if (target) return connect({ ...address, target, local: true });
  }
}

export async function withTab(browser, work) {
  const tab = await connectToTab(browser);
  try {
    return await work(tab);
  } finally {
    await tab.close();
  }
}

export async function navigate(tab, url) {
  await tab.Page.enable();
  await Promise.all([tab.Page.loadEventFired(), tab.Page.navigate({ url })]);
}

export async function evaluate(tab, expression) {
  const { result } = await tab.Runtime.evaluate({ expression, awaitPromise: true, returnByValue: true });
  return result.value;
}

async function portOf(child) {
  for await (const line of createInterface(child.stderr)) {
    const port = /^DevTools listening on ws:\/\/[^:]+:(\d+)/.exec(line)?.[1];
    if (!port) continue;
    setImmediate(() => child.stderr.resume());
    return Number(port);
  }
  throw new Error('Chromium did not start');
}

/** Sizing the window itself gives every tool and tab the same viewport, with no emulation. */
async function sizeWindow(tab) {
  const { windowId } = await tab.send('Browser.getWindowForTarget');
  await tab.send('Browser.setContentsSize', { windowId, ...VIEWPORT });
}
