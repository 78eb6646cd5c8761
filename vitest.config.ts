import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONGEST = /faults\/kill|package\/install/;

/** Left to the end, a file that takes minutes would run alone. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    // Loading Playwright and the tokenizer anew for each file takes a fifth of the whole time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // A developer's own credentials must not send the tests to the real service.
    env: { BROWSERBASE_API_KEY: '', BROWSERBASE_CONNECT_URL: '' },
  },
});
