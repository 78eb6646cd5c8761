import fs from 'node:fs/promises';
import path from 'node:path';
import type { Browser, BrowserContext, BrowserContextOptions, LaunchOptions, Page } from 'playwright';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';
import { countTokens } from '../../model/tokens.js';
import { ifGone, ignoreFailure } from '../../sources/browser/deadline.js';
import type { SessionOptions } from '../session-options.js';
import { checkLaunchOptions } from './check-options.js';
import { takeEarly } from './early-browser.js';
import { FenceRules, type Gate, openGate, raiseFence } from './fence/index.js';
import { findChromiums } from './find-chromium.js';
import { withCredentialsOrigin } from './http-credentials.js';
import { Logins } from './logins.js';
import { chromium } from './playwright.js';
import { newProfile } from './profile.js';
import { type BrowserRuntime, displayOf } from './runtime.js';
import { sandboxedIfAble } from './sandbox.js';
import { OWN_SWITCHES } from './switches.js';

/** About how long Playwright takes to set the process going. */
const SPAWN_MS = 40;
/** And to ask for a page. */
const ASK_MS = 5;
const USER_DATA_FLAG = '--user-data-dir=';

/**
 * Starts a Chromium of our own, which ends when we do. It is driven through a pipe, and has a debugging port on loopback
 * only for agent-browser to act through.
 */
export async function launch(options: SessionOptions): Promise<BrowserRuntime> {
  checkLaunchOptions(options);
  const rules = FenceRules.of(options);
  const { storageState, ...contextOptions } = contextOptionsOf(options);
  const programs = findChromiums();
  const undo: (() => unknown)[] = [];
  // Last first, and each whatever became of the others.
  const release = async (): Promise<void> => {
    try {
      await undo.pop()?.();
    } finally {
      if (undo.length > 0) await release();
    }
  };
  try {
    const logins = await Logins.open(options);
    undo.push(() => logins?.profile?.lock.release());
    const gate = rules?.origins && (await openGate(rules.origins, options.contextOptions?.proxy));
    undo.push(() => gate?.close());
    const hasPort = options.browser === 'agent-browser';
    const settings = launchOptions(options, gate);
    const early = await takeEarly();
    undo.push(() => early?.close());
    const connected = settings.headless && !settings.proxy && !hasPort && !logins?.profile && (await early?.connect());
    if (!connected) await undo.pop()?.();
    const { started, userDataDir, adopted }: Started = connected
      ? { started: connected }
      : await throughPlaywright(programs, { settings, contextOptions, hasPort, keptIn: logins?.profile?.folder }, undo);

    const openPage = async (): Promise<Page> => {
      const context = 'pages' in started ? started : await started.newContext(contextOptions).catch(refusedOptions);
      // Closing only the browser would lose a HAR or a video that the context records.
      if (contextOptions.recordHar || contextOptions.recordVideo) undo.push(() => context.close().catch(ifGone));
      if (storageState) await context.setStorageState(storageState).catch(refusedOptions);
      await logins?.restore(context);
      const opening = context.pages()[0] ?? context.newPage();
      // Chromium has a renderer to start now, and the first observation needs the vocabulary.
      if (connected) setTimeout(countTokens, ASK_MS, '').unref();
      return opening;
    };
    const [page] = await Promise.all([openPage(), adopted]);
    const fence = rules && (await raiseFence(page, rules, gate));
    const cdpUrl = hasPort ? await socketUrlOf(userDataDir as string) : undefined;
    undo.push(() => logins?.save());
    return { page, mode: 'local', cdpUrl, fence, afterStep: logins?.saveAfterStep, release };
  } catch (error) {
    await release();
    throw error;
  }
}

interface Started {
  started: Browser | BrowserContext;
  userDataDir?: string;
  /** Resolves once a profile that Playwright has made would be removed after a kill. */
  adopted?: Promise<void>;
}

interface Wanted {
  settings: LaunchOptions;
  contextOptions: BrowserContextOptions;
  hasPort: boolean;
  /** The user's own profile. */
  keptIn: string | undefined;
}

async function throughPlaywright(programs: string[], wanted: Wanted, undo: (() => unknown)[]): Promise<Started> {
  const profile = await newProfile();
  undo.push(profile.remove);
  const settings = { ...wanted.settings, artifactsDir: profile.artifactsDir };
  // Given a profile, Playwright opens a window that we do not need, which is slow.
  const userDataDir = wanted.keptIn ?? (wanted.hasPort ? profile.userDataDir : undefined);
  const starting = firstThatStarts<Browser | BrowserContext>(programs, (program) =>
    userDataDir === undefined
      ? chromium().launch({ ...settings, ...program })
      : chromium().launchPersistentContext(userDataDir, { ...wanted.contextOptions, ...settings, ...program }),
  );
  // The vocabulary takes about as long to load as Chromium to start, and the first observation needs it.
  setTimeout(countTokens, SPAWN_MS, '').unref();
  const started = await starting;
  undo.push(() => started.close().catch(ignoreFailure));
  profile.removeAtExit();
  return { started, userDataDir, adopted: 'pages' in started ? undefined : userDataDirOf(started).then(profile.adopt) };
}

/** The profile is where Chromium says which port it took. */
async function socketUrlOf(userDataDir: string): Promise<string> {
  const [port, socket] = (await fs.readFile(path.join(userDataDir, 'DevToolsActivePort'), 'utf8')).split('\n');
  return `ws://127.0.0.1:${port}${socket}`;
}

async function userDataDirOf(browser: Browser): Promise<string> {
  const session = await browser.newBrowserCDPSession();
  const { arguments: args } = await session.send('Browser.getBrowserCommandLine');
  await session.detach();
  return args.find((arg) => arg.startsWith(USER_DATA_FLAG))?.slice(USER_DATA_FLAG.length) ?? '';
}

function launchOptions({ headless = true, browser, contextOptions }: SessionOptions, gate?: Gate): LaunchOptions {
  return {
    headless,
    proxy: gate?.settings.proxy ?? contextOptions?.proxy,
    args: [
      ...OWN_SWITCHES,
      // Chromium tells its command line only with the second.
      browser === 'agent-browser' ? '--remote-debugging-port=0' : '--enable-automation',
      ...(gate?.settings.args ?? []),
    ],
    // Signals are the caller's to handle, so that finished steps can be written first.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
}

/** Without the proxy, which is the whole browser's: a context's own would take the place of the fence's. */
function contextOptionsOf(options: SessionOptions): BrowserContextOptions {
  const { proxy: _, ...given } = withCredentialsOrigin(options).contextOptions ?? {};
  return { ...given, ...displayOf(options) };
}

function refusedOptions(cause: unknown): never {
  throw new InputError(`the browser's options: ${firstLineOf(cause)}`, { cause });
}

/** If none starts, the error is that of the first. */
async function firstThatStarts<T>(programs: string[], start: (program: LaunchOptions) => Promise<T>): Promise<T> {
  let failure: Error | undefined;
  for (const executablePath of programs) {
    try {
      return await sandboxedIfAble(executablePath, (chromiumSandbox) => start({ executablePath, chromiumSandbox }));
    } catch (cause) {
      const message = messageOf(cause);
      if (/Unknown permission/.test(message)) refusedOptions(cause);
      const common = reasonForAnyBrowser(message);
      const reason = common ?? /\[err\] (.+)/.exec(message)?.[1] ?? firstLineOf(cause);
      const error = new BrowserDeltaError(`${executablePath} did not start: ${reason}`, { cause });
      if (common) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

function reasonForAnyBrowser(message: string): string | undefined {
  if (/XServer|X server|\$DISPLAY/.test(message)) return 'there is no display to show it on; run it headless';
  return /ProcessSingleton|profile.* in use/.test(message) ? 'another browser is using its profile' : undefined;
}

function firstLineOf(error: unknown): string {
  return messageOf(error).replace(/^browser\w*\.\w+: |\n.*/gs, '');
}
