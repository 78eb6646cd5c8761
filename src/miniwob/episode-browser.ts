import type { Browser, Page } from 'playwright';
import { launch } from '../browser/launch.js';
import { displayOf } from '../browser/runtime.js';
import { startSession } from '../session/open-session.js';
import type { Session } from '../session/session.js';
import type { SessionOptions } from '../session-options.js';
import { startEpisode } from './harness.js';

/** BrowserGym's. The task itself is 160x210. */
const MINIWOB_VIEWPORT = { width: 332, height: 214 };

/** An episode that has started, and a session on it. */
export interface OpenEpisode {
  session: Session;
  page: Page;
  goal: string;
}

/** One local browser, in which each episode gets a context of its own. */
export class EpisodeBrowser {
  private constructor(private readonly browser: Browser) {}

  static async open(options: SessionOptions): Promise<EpisodeBrowser> {
    const context = (await launch(options)).page.context();
    const browser = context.browser() as Browser;
    await context.close();
    return new EpisodeBrowser(browser);
  }

  /** The run begins with the task already drawn. A `goal` in the metadata replaces the page's. */
  async start(url: string, seed: number, options: SessionOptions): Promise<OpenEpisode> {
    const display = displayOf({ ...options, viewport: options.viewport ?? MINIWOB_VIEWPORT });
    const context = await this.browser.newContext(display);
    try {
      const page = await context.newPage();
      const utterance = await startEpisode(page, url, seed);
      const metadata = { goal: utterance, ...options.metadata };
      const runtime = { page, mode: 'local' as const, release: () => context.close() };
      const session = await startSession({ ...options, metadata }, async () => runtime, display);
      return { session, page, goal: metadata.goal };
    } catch (error) {
      await context.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
