import type { Page } from 'playwright';
import type { Observable } from 'rxjs';
import type { BegunDownload } from '../../sources/cdp/port.js';
import type { Performer } from '../actions/perform.js';
import type { SessionOptions } from '../session-options.js';
import type { Fence } from './fence/index.js';

/** A page to drive, in a browser from wherever. */
export interface BrowserRuntime {
  page: Page;
  /** For run.json. */
  mode: 'local' | 'browserbase';
  /** The page is the user's own, and their code goes on using it. */
  borrowed?: boolean;
  /** Where another program can connect. It may be a credential. */
  cdpUrl?: string;
  /** What this browser must open in order to show a URL of ours. */
  reach?(url: string): Promise<string>;
  /** Carries out the actions in our place. */
  performer?: Performer;
  /** Why the connection has been lost, where that is known. */
  whyLost?(): string | undefined;
  /** Given where Playwright leaves downloads to the browser. */
  popupDownloads$?: Observable<BegunDownload>;
  /** What it may reach, and what it has been kept from. */
  fence?: Fence;
  afterStep?(): void;
  /** Gives the browser back: closes one that is ours, and leaves one that is not. */
  release(): Promise<void>;
}

export type Display = Required<Pick<SessionOptions, 'viewport' | 'deviceScaleFactor'>> & { isMobile?: boolean };

export function displayOf({ viewport, deviceScaleFactor, contextOptions: context }: SessionOptions): Display {
  return {
    viewport: viewport ?? context?.viewport ?? { width: 1280, height: 720 },
    deviceScaleFactor: deviceScaleFactor ?? context?.deviceScaleFactor ?? 1,
    isMobile: context?.isMobile,
  };
}
