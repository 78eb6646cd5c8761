import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSession } from '../../../src/index.js';
import { startProxy } from '../../support/outside.js';
import { scratch, writeFile } from '../../support/scratch.js';
import { eventually } from '../../support/shell.js';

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
    { type: 'download', detail: `download saved as "${saved}" (4000 bytes)`, after: { path: saved, size: 4000 } },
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
