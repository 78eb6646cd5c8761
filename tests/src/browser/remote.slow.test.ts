import dns from 'node:dns';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { filter, firstValueFrom, lastValueFrom } from 'rxjs';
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
  lifetimeS = 300,
  list = undefined as string | undefined,
  connectUrl = `${browser.socketUrl}?signingKey=${SIGNING_KEY}`,
} = {}) {
  const [calls, bodies, strays]: any[][] = [[], [], []];
  const times = { createdAt: new Date(0), expiresAt: new Date(lifetimeS * 1000) };
  const server = http.createServer(async (request, response) => {
    // As if the query were ignored, the list has someone else's session too.
    if (request.method === 'GET')
      return response
        .setHeader('content-type', 'application/json')
        .end(list ?? JSON.stringify([{ id: 'theirs' }, ...strays]));
    const body = JSON.parse(await text(request));
    calls.push([request.method, request.url, body.status ?? []].flat().join(' '));
    bodies.push(body);
    const status = request.headers['x-bb-api-key'] === KEY ? (refusals.shift() ?? 200) : 401;
    if (status >= 500) strays.push({ id: `stray${strays.length}`, userMetadata: body.userMetadata });
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
    response.end(JSON.stringify(status === 200 ? { id: 's1', connectUrl, ...times } : { message: `not for ${KEY}` }));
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
  const { status, stdout, stderr } = await bdFlow(callsIn('runtimes.md', 'bd-flow')[0], { cwd, env });
  expect([status, routesIn(cwd)], stderr).toEqual([0, ROUTES]);
  expect(api.calls).toEqual([CREATE, CREATE, RELEASE]);
  expect(api.bodies[1]).toMatchObject({ projectId: 'p1', browserSettings: { viewport: { width: 1280, height: 720 } } });
  const run = path.join(cwd, 'runs/local_checkout');
  const files = fs.readdirSync(run, { recursive: true, encoding: 'utf8' }).filter((name) => /\.jsonl?$/.test(name));
  const written = [stdout, stderr, ...files.map((name) => fs.readFileSync(path.join(run, name), 'utf8'))].join();
  expect(written).toContain('"mode": "browserbase"');
  expect(written).not.toMatch(new RegExp(`${KEY}|${SIGNING_KEY}|devtools/browser`));

  expect(await runScript(blocksIn('runtimes.md', 'js')[0], env)).toMatch(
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
  [{ refusals: [402] }, /^Browserbase gave no session: HTTP 402; the plan's browser minutes/, [CREATE]],
  [{ refusals: [500, 402] }, /HTTP 402/, [CREATE, CREATE, 'POST /v1/sessions/stray0 REQUEST_RELEASE']],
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

test('a release that is refused is a warning with its cause, and without the key', async () => {
  stubEnv((await standIn({ refusals: [200, 403] })).env);
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await (await openSession({ runtime: 'browserbase' })).close();
  expect(warn.mock.calls).toEqual([
    ['Browserbase did not release session s1: HTTP 403; check BROWSERBASE_API_KEY and BROWSERBASE_PROJECT_ID'],
  ]);
});

test("a list of sessions that is a proxy's page is a warning, and the session works", async () => {
  stubEnv((await standIn({ list: '"<h1>Sign in</h1>"' })).env);
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await (await openSession({ runtime: 'browserbase' })).close();
  expect(warn.mock.calls).toEqual([[expect.stringContaining('could not be asked for sessions')]]);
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

/** Stands between a client and the test's Chromium. */
async function relay() {
  const sockets: net.Socket[] = [];
  const server = net.createServer((client) => {
    const upstream = net.connect(Number(browser.port), '127.0.0.1');
    sockets.push(client, upstream);
    pipeline(client, upstream, client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const connectUrl = browser.socketUrl.replace(`:${browser.port}/`, `:${(server.address() as any).port}/`);
  return { connectUrl, cut: () => sockets.map((socket) => socket.destroy()) };
}

test.each([
  [3600, /^the browser has closed or crashed$/],
  [1, /^the browser has closed or crashed \(Browserbase ended the session at its timeout of 1 s/],
])('a lost session of %i s says why, and those that failed creates made are released', async (lifetimeS, words) => {
  const { connectUrl, cut } = await relay();
  const api = await standIn({ refusals: [500, 502], lifetimeS, connectUrl });
  stubEnv(api.env);
  const session = await openSession({ runtime: 'browserbase' });
  onTestFinished(() => session.close());
  cut();
  await expect(lastValueFrom(session.events$)).rejects.toThrow(words);
  await session.close();
  expect(api.calls.slice(3).sort()).toEqual(['s1', 'stray0', 'stray1'].map((id) => RELEASE.replace('s1', id)));
});

test("Browserbase's downloads are saved under `downloads`, and are reported", async () => {
  stubEnv({ BROWSERBASE_CONNECT_URL: browser.socketUrl });
  const page = writeFile(scratch(), 'index.html', '<a download="bill.txt" href="data:text/plain,paid">Bill</a>');
  const session = await openSession({ runtime: 'browserbase', url: pathToFileURL(page).href });
  onTestFinished(() => session.close());
  const downloaded = firstValueFrom(
    session.events$.pipe(filter((event) => JSON.stringify(event).includes('"download"'))),
  );
  await session.act({ type: 'click', target: 'Bill' });
  expect(JSON.stringify(await downloaded)).toContain('bill.txt');
  await vi.waitFor(
    () => expect(fs.readFileSync(path.join(browser.cwd, 'downloads/bill.txt'), 'utf8')).toBe('paid'),
    30_000,
  );
});

test("a browser in a container is reached by the container's name, and is sent the files that it lacks", async () => {
  onTestFinished(() => void vi.restoreAllMocks());
  const loopback = [{ address: '127.0.0.1', family: 4 }];
  vi.spyOn(dns.promises, 'lookup').mockResolvedValue(loopback as any);
  vi.spyOn(dns, 'lookup').mockImplementation(((_name, { all }, done) =>
    all ? done(null, loopback) : done(null, '127.0.0.1', 4)) as any);
  // Only this process finds a file at `ours`.
  const folder = scratch();
  const [ours, real] = [path.join(folder, 'cv.txt'), writeFile(folder, 'real', 'Zoë')];
  for (const name of ['stat', 'readFile'] as const) {
    const original: any = fs.promises[name];
    vi.spyOn(fs.promises, name).mockImplementation((file, ...rest) => original(file === ours ? real : file, ...rest));
  }
  const page = writeFile(
    folder,
    'index.html',
    `<input type="file" aria-label="CV"><input id="real" type="file" hidden><button onclick="real.click()">Attach</button>
    <script>onchange = async ({ isTrusted, target: { files: [file] } }) =>
      document.body.append([file.name, file.type, await file.text(), isTrusted ? 'by path' : 'sent'].join(' '), document.createElement('hr'))</script>`,
  );
  const session = await openSession({ cdp: `chrome.test:${browser.port}`, url: pathToFileURL(page).href });
  onTestFinished(() => session.close());
  for (const [target, file] of [
    ['CV', ours],
    ['Attach', ours],
    ['CV', writeFile(folder, 'both.csv', 'a,b')],
  ] as const)
    expect((await session.act({ type: 'upload', target, files: [file] }))?.action_result).toBe('success');
  await vi.waitFor(async () => {
    const shown = (await session.observe({ delta: false }))?.llm_observation;
    expect(shown).toMatch(/(cv.txt text\/plain Zoë sent.*){2}both.csv text\/csv a,b by path/s);
  }, 30_000);
  fs.truncateSync(real, 51e6);
  expect((await session.act({ type: 'upload', target: 'CV', files: [ours] }))?.llm_observation).toContain(
    'at most 50 MB',
  );
});

test('options that cannot be met are refused', async () => {
  await expect(openSession({ runtime: 'browserbase' })).rejects.toThrow('needs BROWSERBASE_API_KEY or');
  await expect(openSession({ runtime: 'browserbase', cdp: browser.port })).rejects.toThrow('two browsers');
  await expect(openSession({ runtime: 'cloud' as any })).rejects.toThrow(/runtime/);
});
