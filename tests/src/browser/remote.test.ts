import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openSession } from '../../../src/index.js';
import { bdFlow, startBdFlow } from '../../support/bd-flow.js';
import { startDebugBrowser } from '../../support/debug-browser.js';
import { blocksIn, callsIn, project, runScript } from '../../support/manual.js';
import { readLines, scratch, writeFile } from '../../support/scratch.js';

// These start several processes each, which a loaded machine makes slow.
vi.setConfig({ testTimeout: 180_000 });

const [KEY, SIGNING_KEY] = ['bb_test_0123456789', 'signing_0123456789'];
const ROUTES = ['text_only', 'text_only', 'crop_with_context', 'text_only'];
const [CREATE, RELEASE] = ['POST /v1/sessions', 'POST /v1/sessions/s1 REQUEST_RELEASE'];

let browser: Awaited<ReturnType<typeof startDebugBrowser>>;
beforeAll(async () => {
  browser = await startDebugBrowser();
});
afterAll(() => browser.stop());

/** Browserbase's API, on loopback. It refuses with each of `refusals` in turn, and then hands out the test's Chromium. */
async function standIn({
  refusals = [] as number[],
  connectUrl = `${browser.socketUrl}?signingKey=${SIGNING_KEY}`,
} = {}) {
  const [calls, bodies]: any[][] = [[], []];
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    calls.push([request.method, request.url, body.status ?? []].flat().join(' '));
    bodies.push(body);
    const status = request.headers['x-bb-api-key'] === KEY ? (refusals.shift() ?? 200) : 401;
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
    response.end(JSON.stringify(status === 200 ? { id: 's1', connectUrl } : { message: `not for ${KEY}` }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = { BROWSERBASE_API_KEY: KEY, BROWSERBASE_BASE_URL: `http://127.0.0.1:${(server.address() as any).port}` };
  return { calls, bodies, env };
}

function stubEnv(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const routesIn = (cwd: string) =>
  readLines(cwd, 'runs/local_checkout/compact_observations.jsonl').map(({ route }) => route);

test("--cdp and openSession({ cdp }), as in the manual, leave the browser and its tab's page", async () => {
  const cwd = project();
  const { status, stderr } = await bdFlow(callsIn('playwright.md', 'bd-flow', browser.port)[0], { cwd });
  expect([status, routesIn(cwd)], stderr).toEqual([0, ROUTES]);
  expect(await runScript(blocksIn('playwright.md', 'js', browser.port)[1])).toContain('Confirm your order');
  expect(browser.isRunning()).toBe(true);
});

test('Browserbase, as in the manual: past a 429, with a local page, released, and with no credential anywhere', async () => {
  const cwd = project();
  const api = await standIn({ refusals: [429] });
  const env = { ...api.env, BROWSERBASE_PROJECT_ID: 'p1' };
  const { status, stdout, stderr } = await bdFlow(callsIn('browserbase.md', 'bd-flow')[0], { cwd, env });
  expect([status, routesIn(cwd)], stderr).toEqual([0, ROUTES]);
  expect(api.calls).toEqual([CREATE, CREATE, RELEASE]);
  expect(api.bodies[1]).toMatchObject({ projectId: 'p1', browserSettings: { viewport: { width: 1280, height: 720 } } });
  const run = path.join(cwd, 'runs/local_checkout');
  const files = fs.readdirSync(run, { recursive: true, encoding: 'utf8' }).filter((name) => /\.jsonl?$/.test(name));
  const written = [stdout, stderr, ...files.map((name) => fs.readFileSync(path.join(run, name), 'utf8'))].join();
  expect(written).toContain('"mode": "browserbase"');
  expect(written).not.toMatch(new RegExp(`${KEY}|${SIGNING_KEY}|devtools/browser`));

  expect(await runScript(blocksIn('browserbase.md', 'js')[0], env)).toMatch(
    /^page "Checkout.* http:\/\/\w+\.files\.invalid/,
  );
  expect(api.calls.slice(3)).toEqual([CREATE, RELEASE]);
});

test('a key alone chooses Browserbase, and Ctrl-C releases the session', async () => {
  const cwd = scratch();
  const api = await standIn();
  const actions = [{ type: 'observe' }, { type: 'wait', amount: 600_000 }];
  const task = writeFile(cwd, 'task.json', { goal: 'Wait', start_url: 'about:blank', actions });
  const child = startBdFlow(['record', '--task', task], { cwd, env: api.env });
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect([(await once(child, 'close'))[0], api.calls]).toEqual([130, [CREATE, RELEASE]]);
});

test.each([
  [{ refusals: [401] }, /^Browserbase gave no session: HTTP 401; check BROWSERBASE_API_KEY/, [CREATE]],
  [{ refusals: [429, 429, 429] }, /^Browserbase gave no session: HTTP 429/, [CREATE, CREATE, CREATE]],
  ['refused', /^cannot connect to a browser at 127\.0\.0\.1:\d+: HTTP 404$/, [CREATE, RELEASE]],
])('a failure is one line without credentials: %j', async (how, line, calls) => {
  const refused = { connectUrl: `ws://127.0.0.1:${browser.port}/?signingKey=${SIGNING_KEY}` };
  const api = await standIn(typeof how === 'string' ? refused : how);
  stubEnv(api.env);
  const error = await openSession({ runtime: 'browserbase' }).catch((it) => it);
  expect(error.message).toMatch(line);
  expect(`${error.stack} ${error.cause}`).not.toMatch(/0123456789/);
  expect(api.calls).toEqual(calls);
});

test("a connect URL needs no API, and a local page gets its folder's files and no others", async () => {
  stubEnv({ BROWSERBASE_CONNECT_URL: browser.socketUrl });
  const folder = scratch();
  for (const name of ['site/data/a b.txt', 'site/.env', 'outside.txt']) writeFile(folder, name, 'content');
  const page = writeFile(
    folder,
    'site/index.html',
    `<body><script>Promise.all(['data/a b.txt', '.env', '..%2Foutside.txt'].map((name) => fetch(name)))
      .then((all) => document.body.append(all.map(({ status }) => status).join(' ')))</script>`,
  );
  const session = await openSession({ runtime: 'browserbase', url: pathToFileURL(page).href, settleCapMs: 20_000 });
  onTestFinished(() => session.close());
  expect((await session.observe())?.llm_observation).toContain('"200 404 404"');
});

test('options that cannot be met are refused', async () => {
  await expect(openSession({ runtime: 'browserbase' })).rejects.toThrow('needs BROWSERBASE_API_KEY or');
  await expect(openSession({ runtime: 'browserbase', cdp: browser.port })).rejects.toThrow('two browsers');
  await expect(openSession({ runtime: 'cloud' as any })).rejects.toThrow(/runtime/);
});
