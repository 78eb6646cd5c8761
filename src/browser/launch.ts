import { BrowserDeltaError, messageOf } from '../../model/errors.js';
import type { SessionOptions } from '../session-options.js';
import { findChromium } from './find-chromium.js';
import { type BrowserRuntime, displayOf } from './runtime.js';

/** Starts a Chromium of our own. It is driven through a pipe, so it has no open port, and it ends when we do. */
export async function launch(options: SessionOptions): Promise<BrowserRuntime> {
  const [executablePath, { chromium }] = await Promise.all([findChromium(), import('playwright')]);
  const browser = await chromium
    .launch({
      executablePath,
      headless: options.headless ?? true,
      // A smooth scroll only makes a step longer.
      args: ['--disable-smooth-scrolling', '--disable-quic'],
      // Signals are the caller's to handle, so that finished steps can be written first.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch((cause: unknown) => {
      throw new BrowserDeltaError(`${executablePath} did not start: ${reasonOf(cause)}`, { cause });
    });
  try {
    const context = await browser.newContext(displayOf(options));
    return { page: await context.newPage(), mode: 'local', release: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

function reasonOf(error: unknown): string {
  const message = messageOf(error);
  if (/XServer|X server|\$DISPLAY/.test(message)) return 'there is no display to show it on; run it headless';
  return (/\[err\] (.+)/.exec(message)?.[1] ?? message.split('\n')[0] ?? '').replace(/^browserType\.launch: /, '');
}
