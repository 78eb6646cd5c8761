import fs from 'node:fs';
import path from 'node:path';
import { lastValueFrom, of, toArray } from 'rxjs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Between } from '../../model/happening.js';
import { defaultChain } from '../../operators/index.js';
import { createRun } from '../../sinks/index.js';
import { launch } from '../../src/browser/launch.js';
import { pythonRun } from '../support/python-run.js';
import { countingSteps, snapshotSaying, stepBetween } from '../support/saved-steps.js';
import { editFile, readLines, writeFile } from '../support/scratch.js';
import { jsonLines, lengthen, servedRuns } from '../support/served-runs.js';

let runtime;
beforeAll(async () => {
  runtime = await launch({});
});
afterAll(() => runtime?.release());

/** The viewer in a new context. A script error, a dialog or a request to another origin fails the test. */
async function opened(url: string, hash = '') {
  const context = await runtime.page
    .context()
    .browser()
    .newContext({ viewport: { width: 1440, height: 900 } });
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

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 50_000 });
const region = (page, name: string) => page.getByRole('region', { name, exact: true });
const lines = (page) => page.getByRole('listbox').getByRole('option');
const currentFrame = (page) => page.locator('[aria-current=step]');

async function record(runsDir: string, runId: string, transitions, metadata = {}) {
  const observations = await lastValueFrom((of(...transitions) as any).pipe(...defaultChain(), toArray()));
  const run = await createRun({ runsDir, runId, startUrl: 'http://shop.test/', metadata });
  return async function addStep(step: number) {
    await run.addTransition(transitions[step - 1]);
    await run.addObservation(observations[step - 1]);
  };
}

test('says how to make a run, then lists runs as they come, a damaged one with its error', async () => {
  const { url, add } = await servedRuns();
  const page = await opened(url);
  await page.getByText('bd-flow demo').waitFor();
  writeFile(add('login_error'), 'run.json', '{"run_id": ');
  add('modal_checkout');
  const row = (name: string) => page.getByRole('row', { name });
  await eventually(() => row('login_error').textContent()).toContain('run.json:1: not valid JSON');
  await eventually(() => row('modal_checkout').textContent()).toMatch(/Continue to payment\..*9\d\.\d%/);
  await page.getByRole('searchbox').fill('PAYMENT');
  await row('login_error').waitFor({ state: 'detached' });
  await row('modal_checkout').click();
  await page.getByRole('heading', { name: 'Step 1 click Continue to payment' }).waitFor();
});

test('shows the exact text, and links its lines and the regions both ways', async () => {
  const { url, add } = await servedRuns();
  const [{ llm_observation }] = readLines(add('modal_checkout'), 'compact_observations.jsonl');
  const page = await opened(url, '#/runs/modal_checkout/steps/1');
  await eventually(async () => (await lines(page).allTextContents()).join('\n')).toBe(llm_observation);
  expect(await region(page, 'Route').textContent()).toContain('the text explains the changed pixels');
  expect(await region(page, 'Timing').textContent()).toMatch(/Acting\d/);

  const lit = () => page.locator('rect[data-lit=true]').allTextContents();
  await lines(page).first().hover();
  await eventually(lit).toContain('added dialog "Confirm your order"');
  await page.locator('rect[data-tone=added]').hover();
  await page.getByRole('option', { name: 'Place order', selected: true }).waitFor();
  await page.mouse.move(0, 0);
  await eventually(lit).toEqual([]);
  await page.getByRole('listbox').press('ArrowDown');
  await eventually(lit).toContain('added dialog "Confirm your order"');
});

test('has a slider for pointer and keyboard, a zoom and a theme that lasts', async () => {
  const { url } = await servedRuns(['visual_only_change']);
  const page = await opened(url, '#/runs/visual_only_change');
  await page.getByRole('button', { name: 'Slider' }).click();
  const slider = page.getByRole('slider');
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x, y + height / 2);
  await page.mouse.up();
  await slider.press('ArrowRight');
  expect(await slider.inputValue()).toBe('1');

  const frame = () => page.getByRole('img', { name: 'The page after' }).getAttribute('viewBox');
  expect(await frame()).toBe('0 0 1280 720');
  await page.getByRole('button', { name: 'Zoom' }).click();
  await eventually(frame).not.toBe('0 0 1280 720');

  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const light = await background();
  await page.getByTitle('Switch between light and dark').click();
  await page.reload();
  const dark = await background();
  expect(dark).not.toBe(light);
  await page.getByTitle('Switch between light and dark').click();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).toBe(dark);
});

test('opens a Python run behind a token, and compacts and evaluates it', async () => {
  const { url, add } = await servedRuns([], { token: 'open sesame' });
  add('pottery', await pythonRun());
  const page = await opened(url, '#/runs/pottery');
  await page.getByText('This step has no observation').waitFor();
  expect(page.url()).not.toContain('token');
  expect(await region(page, 'Browser events').textContent()).toContain('door sensor timed out');

  await page.getByRole('button', { name: 'Compact' }).click();
  await lines(page).filter({ hasText: 'Door is jammed' }).waitFor();
  await page.getByRole('button', { name: 'Evaluate' }).click();
  await page.getByRole('button', { name: 'Run evaluation' }).click();
  await eventually(() => region(page, 'Next action').textContent()).toMatch(
    /Recordedclick Draw curve.*click.*Baseline/,
  );

  await page.getByRole('button', { name: /^Step 2: \d+ tokens, baseline \d+$/ }).click();
  const crop = region(page, 'Observation').locator('img');
  await eventually(() => crop.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
});

test('shows the observations that the Python BrowserDelta stored, and keeps them in view after compacting', async () => {
  const { url, add } = await servedRuns();
  const told = { step: 1, llm_observation: 'The door jammed.', route: 'text_only', crop_paths: [] };
  const row = { ...told, changed: [], tokens_estimate: 4, baseline_tokens_estimate: 400 };
  writeFile(add('pottery', await pythonRun()), 'compact_observations.jsonl', jsonLines([row]));
  const page = await opened(url, '#/runs/pottery');
  await lines(page).filter({ hasText: told.llm_observation }).waitFor();
  await page.getByRole('button', { name: 'Compact' }).click();
  await page.getByRole('heading', { name: 'What the model would get' }).waitFor();
  expect(await region(page, 'Observation').textContent()).toContain(`when this was recorded${told.llm_observation}`);
});

test('grows with a run, and follows it only from its last step', async () => {
  const { url, runsDir } = await servedRuns();
  const addStep = await record(runsDir, 'live run #1', countingSteps(3, { images: false }));
  const page = await opened(url, '#/runs/live%20run%20%231');
  await page.getByText('No steps yet').waitFor();
  for (const step of [1, 2]) {
    await addStep(step);
    await lines(page)
      .filter({ hasText: `"Saved ${step}"` })
      .waitFor();
  }
  await page.keyboard.press('ArrowLeft');
  await page.getByRole('heading', { name: 'Step 1' }).waitFor();
  await addStep(3);
  await page.getByRole('link', { name: '3 click Save' }).waitFor();
  expect(await currentFrame(page).textContent()).toBe('1 click Save');

  fs.rmSync(path.join(runsDir, 'live run #1'), { recursive: true });
  const addNewStep = await record(runsDir, 'live run #1', countingSteps(1, { images: false }));
  await addNewStep(1);
  await eventually(() => page.getByRole('navigation').getByRole('link').count()).toBe(1);
});

test('keeps markup from a page as text', async () => {
  const { url, runsDir } = await servedRuns();
  const markup = '<img src=x onerror=alert(1) class=planted><b class=planted>bold</b>';
  const after = snapshotSaying(markup, null);
  after.state.url = 'javascript:alert(1)';
  const step = stepBetween(1, snapshotSaying('Plain', null), after, {
    action: { type: 'click', target: markup },
    result: { ok: false, message: '', error: markup },
    between: Between.parse({ events: [{ type: 'console_error', message: markup }] }),
  });
  await (await record(runsDir, 'markup', [step], { goal: markup }))(1);
  const page = await opened(url);
  await page.getByRole('row', { name: markup }).click();
  for (const place of [
    page.getByRole('listbox'),
    page.getByRole('alert'),
    region(page, 'Browser events'),
    currentFrame(page),
  ]) {
    await eventually(() => place.textContent()).toContain(markup);
  }
  expect(await page.locator('.planted, [href^=javascript]').count()).toBe(0);
});

test('shows the steps that precede damage, and the rest of a step whose state is lost', async () => {
  const { url, add } = await servedRuns();
  const folder = add('login_error');
  editFile(folder, 'steps.jsonl', (text) => `${text}{oops}\n`);
  fs.rmSync(path.join(folder, 'steps/step_001_after.json'));
  const page = await opened(url, '#/runs/login_error');
  await lines(page).first().waitFor();
  expect(await page.getByRole('alert').allTextContents()).toEqual([
    expect.stringContaining('steps.jsonl:2'),
    'the run has no file "steps/step_001_after.json"',
  ]);
});

test('steps through 5,000 steps by keyboard with only a few in the document', async () => {
  const { url, add } = await servedRuns();
  lengthen(add('login_error'), 5000);
  const page = await opened(url, '#/runs/login_error/steps/2500');
  await currentFrame(page).focus();
  for (const [key, step] of [
    ['ArrowRight', 2501],
    ['Shift+ArrowLeft', 2491],
    ['End', 5000],
    ['Home', 1],
  ]) {
    await page.keyboard.press(key);
    await eventually(() => page.locator('[aria-current=step]:focus').textContent()).toMatch(new RegExp(`^${step} `));
    expect(page.url()).toMatch(new RegExp(`/steps/${step}$`));
    expect(await page.locator('*').count()).toBeLessThan(1500);
  }
});
