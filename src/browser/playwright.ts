import { createRequire } from 'node:module';
import type { BrowserType } from 'playwright';

/** Loaded on first use, and as CommonJS: `import` scans megabytes of it for exports, which takes a quarter of a second. */
export function chromium(): BrowserType {
  return (createRequire(import.meta.url)('playwright') as typeof import('playwright')).chromium;
}
