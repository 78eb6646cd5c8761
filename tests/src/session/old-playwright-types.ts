// Only compiled, by old-playwright.test.ts, against the types that are shipped.
import { attach } from 'browserdelta';
import type { Page } from 'playwright';
import type { Browser, Page as OldPage } from 'playwright-1.49';

export const accepted = (page: Page, oldPage: OldPage) => [attach(page), attach(oldPage)];
// @ts-expect-error
export const refused = (browser: Browser) => attach(browser);
