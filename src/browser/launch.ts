import fs from 'node:fs/promises';
import path from 'node:path';
import type { Browser, BrowserContext, BrowserType, LaunchOptions } from 'playwright';
import { BrowserDeltaError, messageOf } from '../../model/errors.js';
import type { SessionOptions } from '../session-options.js';
import { findChromium } from './find-chromium.js';
import { chromium } from './playwright.js';
import { newProfile, type Profile } from './profile.js';
import { type BrowserRuntime, displayOf } from './runtime.js';

const USER_DATA_FLAG = '--user-data-dir=';

/** This list replaces Playwright's own, so it starts with everything that Playwright turns off. A test compares the two. */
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
  // Playwright's work-arounds for faults in Chromium and Edge.
  ...[
    'AvoidCorsURLLoaderRestartOnRedirect',
    'SuppressFullscreenFromUnfocusedView',
    'TcpPortRandomizationWin',
    'ThirdPartyStoragePartitioning',
    'msEdgeUpdateLaunchServicesPreferredVersion',
    'msForceBrowserSignIn',
  ],
  // The address bar's pages take a renderer of their own, and a third of the time to start.
  ...['InitialWebUI', 'PreloadTopChromeWebUI', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'WebUIOmniboxPopup'],
];

/** Starts a Chromium of our own. It is driven through a pipe, so it has no open port, and it ends when we do. */
export function launch(options: SessionOptions): Promise<BrowserRuntime> {
  // Given a profile of ours, Playwright would open a window that we do not need, which is slow.
  return start(
    options,
    // Chromium tells its command line only with this flag.
    '--enable-automation',
    (browserType, settings) => browserType.launch(settings),
    async (browser, profile) => {
      const [page] = await Promise.all([
        browser.newContext(displayOf(options)).then((context) => context.newPage()),
        userDataDirOf(browser).then(profile.adopt),
      ]);
      return { page };
    },
  );
}

/** The same with a debugging port on loopback, for another program to act through. */
export function launchWithPort(options: SessionOptions): Promise<BrowserRuntime> {
  return start(
    options,
    '--remote-debugging-port=0',
    (browserType, settings, { userDataDir }) =>
      browserType.launchPersistentContext(userDataDir, { ...settings, ...displayOf(options) }),
    async (context, { userDataDir }) => {
      // The profile is where Chromium says which port it took.
      const [port, socket] = (await fs.readFile(path.join(userDataDir, 'DevToolsActivePort'), 'utf8')).split('\n');
      return { page: context.pages()[0] ?? (await context.newPage()), cdpUrl: `ws://127.0.0.1:${port}${socket}` };
    },
  );
}

async function start<Started extends Browser | BrowserContext>(
  options: SessionOptions,
  flag: string,
  spawn: (browserType: BrowserType, settings: LaunchOptions, profile: Profile) => Promise<Started>,
  open: (started: Started, profile: Profile) => Promise<Pick<BrowserRuntime, 'page' | 'cdpUrl'>>,
): Promise<BrowserRuntime> {
  const settings = await launchOptions(options);
  const args = [...(settings.args ?? []), flag];
  const browserType = chromium();
  const profile = await newProfile();
  const starting = spawn(browserType, { ...settings, args, artifactsDir: profile.artifactsDir }, profile);
  const release = async (): Promise<void> => {
    await starting.then((started) => started.close()).catch(() => {});
    await profile.remove();
  };
  try {
    const started = await starting.catch(didNotStart(settings));
    profile.removeAtExit();
    return { ...(await open(started, profile)), mode: 'local', release };
  } catch (error) {
    await release();
    throw error;
  }
}

async function userDataDirOf(browser: Browser): Promise<string> {
  const session = await browser.newBrowserCDPSession();
  const { arguments: args } = await session.send('Browser.getBrowserCommandLine');
  await session.detach();
  return args.find((arg) => arg.startsWith(USER_DATA_FLAG))?.slice(USER_DATA_FLAG.length) ?? '';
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
  return (/\[err\] (.+)/.exec(message)?.[1] ?? message.split('\n')[0] ?? '').replace(/^browserType\.\w+: /, '');
}
