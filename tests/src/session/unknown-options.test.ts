import { expect, onTestFinished, test, vi } from 'vitest';
import { attach, openSession } from '../../../src/index.js';

const page = {
  context: () => ({ browser: () => null }),
  isClosed: () => false,
  locator: () => ({ ariaSnapshot() {} }),
};

/** The signal has aborted, so no browser is needed. */
async function warningsOf(start: (options) => Promise<unknown>, options: object) {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await expect(start({ ...options, signal: AbortSignal.abort(new Error('stopped')) })).rejects.toThrow('stopped');
  return warn.mock.calls.map(([message]) => message);
}

test.each([
  ['secret', 'secrets'],
  ['run_id', 'runId'],
  ['settleCap', 'settleCapMs'],
  ['cdpEndpoint', 'cdp'],
  ['headed', 'headless'],
])('%s is warned of, with %s as the nearest and without its value', async (name, nearest) => {
  expect(await warningsOf(openSession, { [name]: 'hunter2' })).toEqual([
    `openSession ignores the option "${name}": the nearest that it knows is "${nearest}"`,
  ]);
});

test('known options, and those left undefined, pass in silence', async () => {
  expect(await warningsOf(openSession, { headless: true, secrets: [], other: undefined })).toEqual([]);
});

test('attach also warns of the options that choose a browser', async () => {
  expect(await warningsOf((options) => attach(page, options), { headless: true, secerts: [], ocr: false })).toEqual([
    'attach ignores the option "headless": the browser and its screen are yours to set',
    'attach ignores the option "secerts": the nearest that it knows is "secrets"',
  ]);
});
