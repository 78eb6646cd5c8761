import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '../../../src/browser/find-chromium.js';
import { openSession } from '../../../src/index.js';
import { bdFlow, ROOT } from '../../support/bd-flow.js';
import { startProxy } from '../../support/outside.js';
import { scratch, writeFile } from '../../support/scratch.js';
import { childrenOf, eventually, isRunning } from '../../support/shell.js';

async function serve(answer: http.RequestListener) {
  const server = http.createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

async function open(options) {
  const session = await openSession({ ocr: false, settleCapMs: 20_000, ...options } as object);
  onTestFinished(() => session.close());
  return session;
}

const HTML = { 'content-type': 'text/html' };

test.each(['profile', 'storageState'])('a %s keeps a session cookie and local storage', async (option) => {
  const origin = await serve(({ url, headers }, response) =>
    url === '/login'
      ? response.writeHead(200, { ...HTML, 'set-cookie': 'sid=7; HttpOnly' }).end('<script>localStorage.n = 8</script>')
      : response.writeHead(200, HTML).end(`${headers.cookie} <script>document.write(localStorage.n)</script>`),
  );
  const place = path.join(scratch(), 'new/login');
  const file = option === 'profile' ? path.join(place, 'browserdelta-cookies.json') : place;
  const first = await open({ [option]: place });
  await first.act({ type: 'goto', url: `${origin}/login` });
  // Before the session closes, as after a kill.
  await eventually(() => expect(fs.readFileSync(file, 'utf8')).toContain('"sid"'));
  await first.act({ type: 'goto', url: 'about:blank' });
  if (option === 'profile') await expect(open({ profile: place })).rejects.toThrow('is in use');
  await first.close();
  expect([place, file].map((it) => fs.statSync(it).mode & 0o077)).toEqual([0, 0]);
  expect(fs.readdirSync(path.dirname(place))).toEqual(['login']);
  const second = await open({ [option]: place, url: origin });
  expect((await second.observe()).llm_observation).toContain('sid=7 8');
});

async function mcp(...flags: string[]) {
  const args = [path.join(ROOT, 'dist/src/cli/bin.cjs'), 'mcp', ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: process.env as any });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const visit = async (url: string) => JSON.stringify(await client.callTool({ name: 'open', arguments: { url } }));
  return { pid: transport.pid!, visit };
}

test.each([
  ['--storage-state', 'storageState'],
  ['--profile', 'profile'],
])('with %s, local storage outlives the kill of an MCP server', async (flag, option) => {
  const pages = {
    // It leaves once the browser has announced the write. One that leaves sooner may be saved only at close.
    '/login': () => `<script>onstorage = () => (location = '${app}/home')</script><iframe src="/token"></iframe>`,
    '/token': () => `<script>localStorage.token = 'passing'</script>`,
    '/home': () =>
      `<script>localStorage.token = 'open'; localStorage.old = 1</script><iframe src="${framed}/widget"></iframe>`,
    '/widget': () => `<script>localStorage.token = 'framed'</script>`,
    '/logout': () => `<script>delete localStorage.old; localStorage.last = 'done'</script>`,
    '/show': () => `<script>document.write(Object.values(localStorage).sort())</script>`,
  };
  const answer = ({ url }, response) => response.writeHead(200, HTML).end(pages[url]?.());
  const [login, app, framed] = [await serve(answer), await serve(answer), await serve(answer)];
  const place = path.join(scratch(), 'login');
  const { pid, visit } = await mcp(flag, place);
  await visit(`${login}/login`);
  if (option === 'storageState') await eventually(() => expect(fs.readFileSync(place, 'utf8')).toContain('"framed"'));
  await visit(`${app}/logout`);
  if (option === 'storageState') await eventually(() => expect(fs.readFileSync(place, 'utf8')).toContain('"done"'));
  const browsers = await childrenOf(pid);
  process.kill(pid, 'SIGKILL');
  await eventually(() => expect([pid, ...browsers].filter(isRunning)).toEqual([]));

  const { page } = await open({ [option]: place });
  const shown: string[] = [];
  for (const origin of [login, app, framed])
    shown.push(await page.goto(`${origin}/show`).then(() => page.innerText('body')));
  expect(shown).toEqual(['passing', 'done,open', 'framed']);
});

test('a profile that another browser has used is refused and left as it was', async () => {
  const byHand = (folder: string) =>
    findChromium().then((program) =>
      promisify(execFile)(program, [
        '--headless=new',
        '--no-sandbox',
        `--user-data-dir=${folder}`,
        '--dump-dom',
        'about:blank',
      ]),
    );
  const [theirs, ours] = [scratch(), scratch()];
  await byHand(theirs);
  await (await open({ profile: ours })).close();
  // Chromium makes it only when it has a window.
  writeFile(ours, 'First Run', '');
  for (const profile of [theirs, path.join(theirs, 'Default'), ours]) {
    const before = fs.readdirSync(profile, { recursive: true });
    await expect(open({ profile })).rejects.toThrow(/would delete its cookies.*--cdp/);
    expect(fs.readdirSync(profile, { recursive: true })).toEqual(before);
  }
});

test('a storage state keeps the IndexedDB records that it can restore, and no others', async () => {
  const asked: string[] = [];
  const url = await serve(({ url }, response) => {
    asked.push(url!);
    response.writeHead(200, HTML).end(`<link rel="icon" href="data:,"><script>
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      async function store(name) {
        const request = indexedDB.open(name);
        request.onupgradeneeded = () => request.result.createObjectStore('all');
        return (await done(request)).transaction('all', 'readwrite').objectStore('all');
      }
      const put = async (name, key, value) => done((await store(name)).put(value, key));
      const keys = async (name) => done((await store(name)).getAllKeys());
    </script>`);
  });
  const storageState = path.join(scratch(), 'state.json');
  const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const first = await open({ storageState, url });
  await first.page.evaluate(`(async () => {
    const key = await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
    await put('vault', 'key', { key, made: new Date() });
    await put('vault', 'signed', 'with that key');
    await put('cache', 'avatar', new Map([['small', new Blob(['x'])]]));
    await put('cache', 'token', 't');
    await put('auth', 'user', { claims: {}, since: new Date(), bytes: new Uint8Array(1) });
  })()`);
  await first.close();
  expect(asked).toEqual(['/']);
  expect(warned.mock.calls.join()).toMatch(/Blob.*CryptoKey.*use a profile/);
  const { page } = await open({ storageState, url });
  expect(await page.evaluate(`Promise.all(['vault', 'cache', 'auth'].map(keys))`)).toEqual([[], ['token'], ['user']]);
});

test('HTTP credentials that name no site go only to that of the start URL', async () => {
  const given: string[] = [];
  const answer = ({ headers }, response) => {
    if (headers.authorization) given.push(`http://${headers.host}`);
    response.writeHead(headers.authorization ? 200 : 401, { ...HTML, 'www-authenticate': 'Basic' }).end('<p>Hello');
  };
  const [own, other] = [await serve(answer), await serve(answer)];
  const contextOptions = { httpCredentials: { username: 'bo', password: 'hunter2' } };
  await expect(open({ contextOptions })).rejects.toThrow('must name their site');
  await (await open({ contextOptions, url: own })).act({ type: 'goto', url: other });
  // The page that a model opens first is no start URL.
  expect(await (await mcp('--http-credentials', 'bo:hunter2')).visit(other)).toContain('must name their site');
  expect([...new Set(given)]).toEqual([own]);
});

test('with no folder given, a download is kept in a private one, and a second run does not differ', async () => {
  const home = scratch();
  vi.stubEnv('HOME', home);
  vi.stubEnv('BD_DOWNLOADS', undefined);
  const url = await serve(({ url }, response) =>
    url === '/'
      ? response.writeHead(200, HTML).end('<a href="/bill">Bill</a>')
      : response.writeHead(200, { 'content-disposition': 'attachment; filename="bill.txt"' }).end('paid'),
  );
  const [runsDir, folder] = [scratch(), path.join(home, 'Downloads/browserdelta')];
  const session = await open({ url, runsDir, runId: 'bill' });
  await session.observe();
  expect(fs.existsSync(folder)).toBe(false);
  const saved = path.join(folder, 'bill.txt');
  expect((await session.act({ type: 'click', target: 'Bill' })).llm_observation).toContain(`saved as "${saved}"`);
  await session.close();
  expect([fs.readFileSync(saved, 'utf8'), fs.statSync(folder).mode & 0o777]).toEqual(['paid', 0o700]);

  const replayed = await bdFlow(['replay', path.join(runsDir, 'bill')], { cwd: runsDir });
  expect(replayed).toMatchObject({ status: 0 });
  expect(fs.readdirSync(folder).sort()).toEqual(['bill-2.txt', 'bill.txt']);
});

test('a proxy, HTTP credentials, a locale, a time zone and permissions reach the page', async () => {
  const origin = await serve(({ headers }, response) =>
    headers.authorization === `Basic ${btoa('bo:hunter2')}`
      ? response.writeHead(200, HTML).end(`<p>Welcome, bo with hunter2, in ${headers['accept-language']}`)
      : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  const proxy = await startProxy('ann:pw', [new URL(origin).host]);
  onTestFinished(proxy.close);
  const session = await open({
    url: origin,
    contextOptions: {
      proxy: { server: proxy.host, username: 'ann', password: 'pw' },
      httpCredentials: { username: 'bo', password: 'hunter2', origin },
      ...{
        locale: 'de-DE',
        timezoneId: 'Asia/Tokyo',
        permissions: ['geolocation'],
        viewport: { width: 500, height: 400 },
      },
    },
  });
  const { llm_observation, page } = await session.observe();
  expect(llm_observation).toMatch(/Welcome, bo with (?!hunter2).*, in de-DE/);
  expect([page.viewport.width, proxy.asked]).toEqual([500, expect.arrayContaining([`${origin}/`])]);
  const asked = `navigator.permissions.query({ name: 'geolocation' }).then((it) => [it.state, new Date(0).getHours()])`;
  expect(await session.page.evaluate(asked)).toEqual(['granted', 9]);
  await session.act({ type: 'new_tab' });
  expect(session.page.url()).toBe('about:blank');
});

test('a download is told with its path and size once it is whole, and a broken one leaves nothing', async () => {
  const held: http.ServerResponse[] = [];
  const url = await serve(({ url }, response) => {
    if (url === '/') return response.writeHead(200, HTML).end('<a href="/slow">Slow</a>');
    if (url !== '/slow') return response.writeHead(404).end();
    const headers = { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename="q3.csv"' };
    response.writeHead(200, { ...headers, 'content-length': 4000 }).write('a'.repeat(2000));
    held.push(response);
  });
  const downloadsDir = path.dirname(writeFile(scratch(), 'q3.csv', 'old'));
  const session = await open({ url, downloadsDir, settleCapMs: 500 });
  await session.observe();
  const begin = async () => {
    const [{ llm_observation }, download] = await Promise.all([
      session.act({ type: 'click', target: 'Slow' }),
      session.page.waitForEvent('download'),
    ]);
    expect(llm_observation).not.toContain('saved');
    return download;
  };
  await begin();
  expect(fs.readdirSync(downloadsDir)).toEqual(['q3.csv']);
  const waited = session.act({ type: 'wait' });
  held[0].end('b'.repeat(2000));
  const saved = path.join(downloadsDir, 'q3-2.csv');
  expect((await waited).changed).toEqual([
    {
      type: 'download',
      detail: `download "q3.csv" saved as "${saved}" (4000 bytes)`,
      after: { path: saved, size: 4000 },
      event: { type: 'download', filename: 'q3.csv', url: new URL('/slow', url).href, path: saved, size: 4000 },
    },
  ]);
  expect(fs.readFileSync(saved, 'utf8')).toBe('a'.repeat(2000) + 'b'.repeat(2000));

  await (await begin()).cancel();
  expect((await session.act({ type: 'wait' })).llm_observation).toContain('download "q3.csv" failed "canceled"');
  expect(fs.readdirSync(downloadsDir).sort()).toEqual(['q3-2.csv', 'q3.csv']);
});

test('an unknown permission is named, with a profile and without', async () => {
  for (const profile of [undefined, scratch()])
    await expect(open({ profile, contextOptions: { permissions: ['all'] } })).rejects.toThrow(
      /Unknown permission: all$/,
    );
});
