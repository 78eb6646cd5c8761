import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { chromium } from 'playwright';
import { delay, share } from 'rxjs';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import idleToasts from '../../../examples/idle-toasts.mjs';
import { defaultChain, settle } from '../../../operators/index.js';
import { toJsonl } from '../../../sinks/index.js';
import { openSession } from '../../../src/index.js';
import { fromBrowser, fromJsonl } from '../../../src/sources.js';
import { replayCapture } from '../../../src/testing/index.js';
import { bdFlow } from '../../support/bd-flow.js';
import { startDebugBrowser } from '../../support/debug-browser.js';
import { startSite } from '../../support/live.js';
import { collect, parseLines, readLines, scratch, writeFile } from '../../support/scratch.js';
import { attachedTail } from '../tail/tailing.js';

const PAGE = `<button onclick="$('out').textContent = 'Saved'; console.error('boom')">Save</button><div id="out" role="status"></div>`;
const WITHOUT_ERRORS = `export default () => (events) => new events.constructor((out: any) =>
  events.subscribe({ next: (it) => it.type === 'browser' || out.next(it), complete: () => out.complete() }));`;
const until = (read: () => unknown) => expect.poll(read, { timeout: 30_000, interval: 20 });
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

let browser: Awaited<ReturnType<typeof startDebugBrowser>>;
let site: Awaited<ReturnType<typeof startSite>>;
beforeAll(async () => {
  [browser, site] = await Promise.all([startDebugBrowser(), startSite()]);
});
afterAll(async () => {
  site.close();
  await browser.stop();
});

async function openPage() {
  const driver = await chromium.connectOverCDP(browser.url);
  onTestFinished(() => driver.close());
  const page = driver.contexts()[0]!.pages()[0]!;
  await page.goto(site.add(PAGE));
  return page;
}

test('fromBrowser tells of idle toasts, its events replay as the live steps, and unsubscribing detaches', async () => {
  const page = await openPage();
  const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
  const events$ = fromBrowser(browser.socketUrl).pipe(share());
  const [events, steps, toasts]: any[][] = [[], [], []];
  const subscription = events$.subscribe((event) => events.push(event));
  subscription.add(events$.pipe(settle()).subscribe((step) => steps.push(step)));
  subscription.add(events$.pipe(idleToasts()).subscribe((toast) => toasts.push(toast)));
  await until(() => steps.length).toBe(1);
  await page.click('button');
  await until(() => steps.map(({ action }) => action.type)).toContain('click');
  await page.evaluate(
    `document.body.insertAdjacentHTML('beforeend', '<div role="alert">You are <b>offline</b></div>')`,
  );
  await until(() => toasts).toEqual(['You are offline']);
  await until(() => JSON.stringify(steps.at(-1).after.state)).toContain('offline');
  const attached = sockets();
  subscription.unsubscribe();
  await until(sockets).toBeLessThan(attached);

  const wire = new PassThrough();
  const replayed = collect(fromJsonl(wire).through([settle()]));
  await toJsonl(events, wire);
  wire.end();
  expect(asJson(await replayed)).toEqual(asJson(steps));
});

test('`tail --events` piped to `pipe -` gives the texts that tail recorded', async () => {
  const page = await openPage();
  const cwd = scratch();
  const tail = await attachedTail(['tail', '--cdp', browser.url, '--events', '--run-id', 'live', '--no-ocr'], { cwd });
  await tail.printed('"checkpoint"');
  await page.click('button');
  await tail.until(() => tail.rows().some(({ action }) => action?.type === 'click')).toBe(true);
  expect(await tail.stop()).toBe(130);
  const pipe = async (...flags: string[]) => {
    const { stdout } = await bdFlow(['pipe', '-', '--no-ocr', ...flags], { cwd, input: tail.out.join('\n') });
    return parseLines(stdout).map(({ llm_observation }) => llm_observation);
  };
  const live = readLines(cwd, 'runs/live/compact_observations.jsonl').map(({ llm_observation }) => llm_observation);
  expect(live.join()).toContain('boom');
  expect(await pipe()).toEqual(live);
  writeFile(cwd, 'mine.ts', WITHOUT_ERRORS);
  const filtered = await pipe('--through', './mine.ts,settle,dom-diff,connected-components,route,compact');
  expect(filtered.join()).toContain('Saved');
  expect(filtered.join()).not.toContain('boom');
});

test('a session may delay its events, and its BD_CAPTURE file replays as its steps, in the library, in pipe and in explain', async () => {
  const folder = scratch();
  vi.stubEnv('BD_CAPTURE', folder);
  vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const session = await openSession({
    cdp: browser.url,
    url: site.add(PAGE),
    through: [delay(20), settle(), ...defaultChain()],
  });
  const steps: unknown[] = [];
  session.transitions$.subscribe((step) => steps.push(step));
  const live = [await session.observe(), await session.act({ type: 'click', target: 'Save' })];
  live.push(await session.act({ type: 'click', target: 'e999' }));
  await session.close();
  expect(live.map((it) => it?.error_code)).toEqual([undefined, undefined, 'no_target']);

  const file = path.join(folder, fs.readdirSync(folder)[0]!);
  expect(asJson(await collect(replayCapture(file).through([settle()])))).toEqual(asJson(steps));
  expect(parseLines((await bdFlow(['pipe', file])).stdout)).toEqual(asJson(live));
  expect((await bdFlow(['explain', file, '2'])).stdout).toMatch(/^step 2: click "Save"\n.*ended: /s);
});

test('fromBrowser refuses a bad address at once', () => {
  expect(() => fromBrowser('not an address')).toThrow('a CDP address must be');
});
