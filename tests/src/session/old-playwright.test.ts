import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-1.49';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromium } from '../../../src/browser/find-chromium.js';
import { attach } from '../../../src/index.js';
import { startSite } from '../../support/live.js';

let browser: Awaited<ReturnType<typeof chromium.launch>>, site;
beforeAll(async () => {
  // Its own headless mode is one that Chromium has since dropped.
  const options = { executablePath: await findChromium(), headless: false, args: ['--headless=new'] };
  [browser, site] = await Promise.all([chromium.launch(options), startSite()]);
});
afterAll(async () => {
  await browser.close();
  site.close();
});

async function attached(body: string) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(site.add(body));
  const session = await attach(page, { ocr: false, settleCapMs: 20_000 });
  onTestFinished(() => session.close());
  const act = async (action): Promise<string> => (await session.act(action))!.llm_observation;
  return { page, session, act, first: (await session.observe())!.llm_observation };
}

test('a page of Playwright 1.49 is read and driven', async () => {
  const file = site.add('', { headers: { 'content-disposition': 'attachment; filename=a.html' } });
  const { page, session, act, first } = await attached(`<input aria-label="Name">
    <button hidden>Ask</button> <button onclick="this.after(confirm('Sure?') ? 'Agreed' : 'Declined')">Ask</button>
    <a href="${file}">Export</a> <a href="${site.add('Second tab')}" target="_blank">More</a>`);
  expect(first).toContain('button "Ask"');
  expect((await session.step(() => page.fill('input', 'Kim')))?.llm_observation).toContain('"Kim"');
  expect(await act({ type: 'click', target: 'css=button:has-text("Ask")' })).toContain('is open');
  expect(await act({ type: 'dialog', accept: true })).toContain('Agreed');
  expect(await act({ type: 'click', target: 'Export' })).toContain('download "a.html"');
  expect(await act({ type: 'click', target: 'More' })).toContain('Second tab');
  expect(await act({ type: 'close_tab' })).toContain('tab 2 closed');
});

test('a frame is followed from process to process, though no session says that it has ended', async () => {
  const last = site.add('Arrived', { host: 'localhost' });
  const home = site.add(`<a href="${last}">Out again</a>`);
  const { act } = await attached(
    `<iframe src="${site.add(`<a href="${home}">Home</a>`, { host: 'localhost' })}"></iframe>`,
  );
  expect(await act({ type: 'click', target: 'Home' })).toContain('Out again');
  expect(await act({ type: 'click', target: 'Out again' })).toContain('Arrived');
});

test("the types take that version's page, and not its browser", () => {
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  const file = `${import.meta.dirname}/old-playwright-types.ts`;
  const { status, stdout } = spawnSync('node_modules/.bin/tsc', [...flags, file], { encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, '']);
});

test('an older page is refused in one line', async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const older = Object.assign(Object.create(page), { locator: () => ({}) });
  await expect(attach(older)).rejects.toThrow(/^attach needs Playwright 1.49 or later$/);
});
