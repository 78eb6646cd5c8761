import { lastValueFrom, of, toArray } from 'rxjs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { defaultChain } from '../../operators/index.js';
import { createRun } from '../../sinks/index.js';
import { launch } from '../../src/browser/launch.js';
import { savedRun } from '../support/saved-steps.js';

let runtime;

/** One browser for a whole test file. */
export function shareBrowser() {
  beforeAll(async () => {
    runtime = await launch({});
  });
  afterAll(() => runtime?.release());
}

export const newPage = () => runtime.page.context().newPage();

/** The viewer in a new context. A script error, a dialog or a request to another origin fails the test. */
export async function opened(url: string, hash = '', viewport = { width: 1440, height: 900 }) {
  const context = await runtime.page.context().browser().newContext({ viewport });
  const page = await context.newPage();
  const faults: unknown[] = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  page.setDefaultTimeout(50_000);
  await page.goto(url + hash);
  return page;
}

export const eventually = (read: () => unknown) => expect.poll(read, { timeout: 50_000 });
export const region = (page, name: string) => page.getByRole('region', { name, exact: true });
export const text = (page) => page.getByRole('listbox', { name: 'Lines of the observation' });
export const lines = (page) => text(page).getByRole('option');
export const picture = (page, side: string) => page.getByRole('listbox', { name: `Places on the page ${side}` });
export const currentFrame = (page) => page.locator('[aria-current=step]');

export async function record(runsDir: string, runId: string, transitions, metadata = {}) {
  const observations = await lastValueFrom((of(...transitions) as any).pipe(...defaultChain(), toArray()));
  const run = await createRun({ runsDir, runId, startUrl: 'http://shop.test/', metadata });
  return async function addStep(step: number) {
    await run.addTransition(transitions[step - 1]);
    await run.addObservation(observations[step - 1]);
  };
}

/** A finished run, with its observations. */
export async function recorded(runsDir: string, runId: string, transitions, metadata = {}) {
  const observations = await lastValueFrom((of(...transitions) as any).pipe(...defaultChain(), toArray()));
  return savedRun(transitions, observations as any[], { runsDir, runId, metadata });
}
