import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startOutside } from '../../support/outside.js';
import { shell } from '../../support/shell.js';

const [PASSWORD, OFFICE_PASSWORD] = ['lantern-47-oak', 'harbour-12-elm'];
const ORDERS = Array.from({ length: 25 }, (_, index) => [`Order ${index + 1}`, `${index * 7} EUR`]);
const ARCHIVE = randomBytes(300_000);

const SIGN_IN = `<h1>Sign in</h1><form method="post" action="/login"><label>Name <input name="name"></label>
  <label>Password <input name="password" type="password"></label><button>Enter</button></form>`;

function ordersPage(page: number) {
  const rows = ORDERS.slice(page * 10, page * 10 + 10).map(([name, sum]) => `<tr><td>${name}<td>${sum}`);
  return `<h1>Orders</h1><table><tr><th>Name<th>Sum${rows.join('')}</table>
    ${page < 2 ? `<a href="/?page=${page + 1}">Next</a>` : ''} <a href="/export">Export</a> <a href="/partner">Partner</a>`;
}

/** A shop behind HTTP authentication and a login, whose cookie lasts only as long as the browser would. */
async function startShop(partner: string) {
  const cookie = `sid=${randomBytes(8).toString('hex')}`;
  const shop = { origin: '', signIns: 0 };
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, shop.origin);
    const send = (status: number, headers: object, body?: string | Buffer) =>
      response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
    if (request.headers.authorization !== `Basic ${btoa(`office:${OFFICE_PASSWORD}`)}`)
      send(401, { 'www-authenticate': 'Basic' });
    else if ((await text(request)) === `name=kim&password=${PASSWORD}`) {
      shop.signIns++;
      send(303, { location: '/', 'set-cookie': `${cookie}; HttpOnly` });
    } else if (request.headers.cookie !== cookie) send(200, {}, SIGN_IN);
    else if (pathname === '/partner') send(302, { location: `${partner}/welcome` });
    else if (pathname === '/export') send(200, { 'content-disposition': 'attachment; filename="orders.bin"' }, ARCHIVE);
    else send(200, {}, ordersPage(Number(searchParams.get('page'))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  shop.origin = `http://127.0.0.1:${(server.address() as any).port}`;
  return shop;
}

test('a nightly job signs in once, collects rows and a file, and stays inside its fence', async () => {
  const outside = await startOutside();
  onTestFinished(outside.close);
  const shop = await startShop(outside.origin);
  const { cwd, folder, run, write } = shell();
  write('secrets.env', `PASSWORD=${PASSWORD}\nPASSWORD_ORIGIN=${shop.origin}\n`);
  write('.env', `BD_HTTP_CREDENTIALS=${shop.origin.replace('//', `//office:${OFFICE_PASSWORD}@`)}\n`);
  const said: string[] = [];
  const bd = async (args: string[], expectedStatus = 0) => {
    const { stdout, stderr, status } = await run(...args);
    said.push(...args, stdout, stderr);
    expect(status, `${args.join(' ')}\n${stdout}${stderr}`).toBe(expectedStatus);
    return stdout;
  };
  const open = (runId: string) =>
    bd([
      ...['open', shop.origin, '--run-id', runId, '--settle-cap', '20000', '--secrets-file', 'secrets.env'],
      ...['--storage-state', 'login.json', '--downloads', 'files', '--allow-origin', shop.origin, '--no-local-files'],
    ]);

  expect(await open('first')).toContain('h1 "Sign in"');
  expect(await bd(['batch', 'type Name kim', 'type Password {{PASSWORD}}', 'click Enter'])).toContain('h1 "Orders"');
  await bd(['close']);
  expect(fs.statSync(path.join(cwd, 'login.json')).mode & 0o777).toBe(0o600);

  let page = await open('second');
  expect([page, shop.signIns]).toEqual([expect.stringContaining('h1 "Orders"'), 1]);
  const rows: unknown[] = [];
  for (;;) {
    rows.push(...JSON.parse(await bd(['observe', '--rows'])).rows);
    page = await bd(['observe', '--no-delta']);
    if (!page.includes('"Next"')) break;
    await bd(['click', 'Next']);
  }
  expect(rows).toEqual(ORDERS);

  const [, file = '', size] = /download.* saved as "(.*)" \((\d+) bytes\)/.exec(await bd(['click', 'Export'])) ?? [];
  expect([file, Number(size)]).toEqual([path.join(cwd, 'files/orders.bin'), ARCHIVE.length]);
  expect(fs.readFileSync(file).equals(ARCHIVE)).toBe(true);

  expect(await bd(['click', 'Partner'])).toContain(`blocked page ${outside.origin}/welcome (not an allowed origin)`);
  expect(await bd(['goto', 'secrets.env'], 1)).toContain('local files are not allowed');
  await bd(['close']);
  expect(outside.seen).toEqual([]);

  const written = [path.join(cwd, 'runs'), folder]
    .flatMap((top) => fs.readdirSync(top, { recursive: true }).map((name) => path.join(top, String(name))))
    .filter((name) => fs.statSync(name, { throwIfNoEntry: false })?.isFile())
    .map((name) => fs.readFileSync(name, 'utf8'));
  expect(written.join()).toContain('{{PASSWORD}}');
  expect([...said, ...written].filter((it) => it.includes(PASSWORD) || it.includes(OFFICE_PASSWORD))).toEqual([]);
}, 180_000);
