import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { LaunchOptions } from 'playwright';
import { BrowserDeltaError, messageOf } from '../../model/errors.js';
import type { SessionOptions } from '../session-options.js';
import { findChromium } from './find-chromium.js';
import { chromium } from './playwright.js';
import { type BrowserRuntime, displayOf } from './runtime.js';

/** This list replaces Playwright's own, so it starts with what that turns off for good reason. */
const UNUSED_FEATURES = [
  // These reach out to the network, or change how pages load and paint.
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
    'Translate',
  ],
  ...[
    'AvoidUnnecessaryBeforeUnloadCheckSync',
    'DestroyProfileOnBrowserClose',
    'HttpsFirstBalancedModeAutoEnable',
    'HttpsUpgrades',
    'PaintHolding',
  ],
  // The address bar's pages take a renderer of their own, and a third of the time to start.
  ...['InitialWebUI', 'PreloadTopChromeWebUI', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'WebUIOmniboxPopup'],
];

/** Starts a Chromium of our own. It is driven through a pipe, so it has no open port, and it ends when we do. */
export async function launch(options: SessionOptions): Promise<BrowserRuntime> {
  const settings = await launchOptions(options);
  const browser = await chromium().launch(settings).catch(didNotStart(settings));
  try {
    const context = await browser.newContext(displayOf(options));
    return { page: await context.newPage(), mode: 'local', release: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/** The same with a debugging port on loopback, for another program to act through. */
export async function launchWithPort(options: SessionOptions): Promise<BrowserRuntime> {
  const settings = await launchOptions(options);
  // The profile is where Chromium says which port it took.
  const profile = await fs.mkdtemp(path.join(os.tmpdir(), 'browserdelta-'));
  const args = [...(settings.args ?? []), '--remote-debugging-port=0'];
  const starting = chromium().launchPersistentContext(profile, { ...settings, ...displayOf(options), args });
  const release = async (): Promise<void> => {
    await starting.then((context) => context.close()).catch(() => {});
    await fs.rm(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const context = await starting.catch(didNotStart(settings));
    const [port, socket] = (await fs.readFile(path.join(profile, 'DevToolsActivePort'), 'utf8')).split('\n');
    const page = context.pages()[0] ?? (await context.newPage());
    return { page, mode: 'local', cdpUrl: `ws://127.0.0.1:${port}${socket}`, release };
  } catch (error) {
    await release();
    throw error;
  }
}

async function launchOptions({ headless = true }: SessionOptions): Promise<LaunchOptions> {
  return {
    executablePath: await findChromium(),
    headless,
    // A smooth scroll only makes a step longer.
    args: ['--disable-smooth-scrolling', '--disable-quic', `--disable-features=${UNUSED_FEATURES}`],
    // Signals are the caller's to handle, so that finished steps can be written first.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
}

function didNotStart({ executablePath }: LaunchOptions): (cause: unknown) => never {
  return (cause) => {
    throw new BrowserDeltaError(`${executablePath} did not start: ${reasonOf(cause)}`, { cause });
  };
}

function reasonOf(error: unknown): string {
  const message = messageOf(error);
  if (/XServer|X server|\$DISPLAY/.test(message)) return 'there is no display to show it on; run it headless';
  return (/\[err\] (.+)/.exec(message)?.[1] ?? message.split('\n')[0] ?? '').replace(/^browserType\.launch: /, '');
}
