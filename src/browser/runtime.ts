import type { Page } from 'playwright';
import type { SessionOptions } from '../session-options.js';

/** A page to drive, in a browser from wherever. */
export interface BrowserRuntime {
  page: Page;
  /** For run.json. */
  mode: 'local' | 'browserbase';
  /** Gives the browser back: closes one that is ours, and leaves one that is not. */
  release(): Promise<void>;
}

export type Display = Required<Pick<SessionOptions, 'viewport' | 'deviceScaleFactor'>>;

export function displayOf({ viewport = { width: 1280, height: 720 }, deviceScaleFactor = 1 }: SessionOptions): Display {
  return { viewport, deviceScaleFactor };
}
