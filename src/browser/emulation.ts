import type { Page } from 'playwright';
import { messageOf } from '../../model/errors.js';
import type { Size } from '../../model/geometry.js';
import { atMost, ifAnswered, ignoreFailure, isGone } from '../../sources/browser/deadline.js';
import type { TabConnection } from '../../sources/browser/tab-connection.js';
import { beforeEachReading } from '../../sources/browser/tab-reading.js';
import { pageOf } from '../actions/context.js';
import type { Display } from './runtime.js';

export interface Device {
  viewport: Size;
  deviceScaleFactor: number;
  isMobile: boolean;
  hasTouch: boolean;
  userAgent: string;
}

/** What differs from the session's start. A `viewport` takes the place of the device's own. */
export interface Emulated {
  device?: Device;
  viewport?: Size;
  colorScheme?: 'light' | 'dark';
}

/** The browser before anything was emulated. Without a `viewport`, a page is as large as its window. */
interface Start {
  viewport: Size | null;
  deviceScaleFactor: number;
  hasTouch: boolean;
  colorScheme: 'light' | 'dark';
}

/** A tab under a dialog or in a loop does not answer. It takes the settings when it wakes. */
const TAB_MS = 2000;
/** Below any page's least scale, to which the browser raises it. */
const WHOLE_WIDTH = 0.01;

/** The screen that every tab of a session has, now and later. */
export class Emulation {
  current: Emulated = {};
  #start: Start | undefined;
  /** Each tab's last settings, and the end of their sending. */
  readonly #tabs = new Map<TabConnection, { has: Emulated; ready: Promise<unknown> }>();

  /** `display` is given for a browser whose screen is ours to set. */
  display: Display | undefined;

  constructor(private readonly notice: (message: string) => void) {}

  /** Whether Playwright's own session lacks the scale or the kind of screen, and would undo them for a picture. */
  get isBeyondPlaywright(): boolean {
    return Boolean(this.current.device ?? this.current.viewport);
  }

  follow(tab: TabConnection): void {
    this.#tabs.set(tab, { has: {}, ready: Promise.resolve() });
    tab.events$.subscribe({ complete: () => this.#tabs.delete(tab) });
    beforeEachReading.set(tab, () => this.ready(tab));
    void this.#updateAside(tab);
  }

  async set(emulated: Emulated, active: TabConnection): Promise<void> {
    this.#start ??= await startOf(pageOf(active));
    this.current = emulated;
    const others = [...this.#tabs.keys()].filter((tab) => tab !== active);
    await Promise.all([this.#update(active), atMost(TAB_MS, Promise.all(others.map((tab) => this.#updateAside(tab))))]);
    await this.ready(active);
  }

  /** For a browser that outlives the session. */
  async restore(): Promise<void> {
    if (!this.#start) return;
    this.current = {};
    await ifAnswered(TAB_MS, Promise.all([...this.#tabs.keys()].map((tab) => this.#update(tab))));
  }

  /**
   * A phone can show a part of a page that is too wide, while boxes and points are measured against all of it. Zoomed
   * out, the two are the same.
   */
  async ready(tab: TabConnection): Promise<void> {
    // A failure has been told already.
    await atMost(TAB_MS, Promise.allSettled([this.#tabs.get(tab)?.ready]));
    if (!this.#isMobile) return;
    await ifAnswered(TAB_MS, tab.cdp.session.send('Emulation.setPageScaleFactor', { pageScaleFactor: WHOLE_WIDTH }));
  }

  get #isMobile(): boolean {
    return this.current.device?.isMobile ?? this.display?.isMobile ?? false;
  }

  /** For a tab that no action is aimed at, and so none can fail for. */
  #updateAside(tab: TabConnection): Promise<void> {
    return this.#update(tab).catch((error: unknown) => {
      if (!isGone(error)) this.notice(`tab ${tab.id} did not take the emulated screen: ${messageOf(error)}`);
    });
  }

  #update(tab: TabConnection): Promise<void> {
    const [state, wanted] = [this.#tabs.get(tab), this.current];
    if (!state) return Promise.resolve();
    const had = state.has;
    const done = state.ready.then(() =>
      Promise.all([this.#setScreen(tab, had, wanted), this.#setRest(tab, had, wanted)]),
    );
    this.#tabs.set(tab, { has: wanted, ready: done.catch(ignoreFailure) });
    return done.then(() => {});
  }

  async #setScreen(
    tab: TabConnection,
    had: Emulated,
    { device, viewport = device?.viewport }: Emulated,
  ): Promise<void> {
    const [page, start, { session }] = [pageOf(tab), this.#start, tab.cdp];
    const deviceScaleFactor = (device ?? this.display ?? start)?.deviceScaleFactor ?? 1;
    const mobile = device?.isMobile ?? this.display?.isMobile ?? false;
    // Two sessions share one setting, and each passes on only what differs from its own last word.
    if (had.device || had.viewport) await session.send('Emulation.clearDeviceMetricsOverride');
    if (start?.viewport && (viewport || had.device || had.viewport)) {
      const size = viewport ?? start.viewport;
      if (!viewport) await page.setViewportSize({ ...size, height: size.height + 1 });
      await page.setViewportSize(size);
    }
    // A screenshot has the scale that its own CDP session has set.
    const size = viewport ?? (deviceScaleFactor === 1 ? undefined : this.display?.viewport);
    if (size) await session.send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor, mobile });
  }

  async #setRest(tab: TabConnection, had: Emulated, { device, colorScheme }: Emulated): Promise<void> {
    const [start, { session }] = [this.#start, tab.cdp];
    if (colorScheme !== had.colorScheme)
      await pageOf(tab).emulateMedia({ colorScheme: colorScheme ?? start?.colorScheme });
    if (device === had.device) return;
    await Promise.all([
      session.send('Emulation.setUserAgentOverride', { userAgent: device?.userAgent ?? '' }),
      session.send('Emulation.setTouchEmulationEnabled', { enabled: (device ?? start)?.hasTouch ?? false }),
    ]);
  }
}

async function startOf(page: Page): Promise<Start> {
  const [deviceScaleFactor, hasTouch, isDark] = await page.evaluate<[number, boolean, boolean]>(
    `[devicePixelRatio, navigator.maxTouchPoints > 0, matchMedia('(prefers-color-scheme: dark)').matches]`,
  );
  return { viewport: page.viewportSize(), deviceScaleFactor, hasTouch, colorScheme: isDark ? 'dark' : 'light' };
}
