import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    // Loading Playwright and the tokenizer anew for each file would add more than a minute.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // A developer's own credentials must not send the tests to the real service.
    env: { BROWSERBASE_API_KEY: '', BROWSERBASE_CONNECT_URL: '' },
  },
});
