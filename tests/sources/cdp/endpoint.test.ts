import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Endpoint } from '../../../sources/cdp/endpoint.js';

async function notFound(body: string) {
  const server = http.createServer((_, response) => response.writeHead(404, { connection: 'close' }).end(body));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { server, endpoint: new Endpoint((server.address() as any).port) };
}

test("an empty 404, as from chrome://inspect's switch, leads to the browser's socket; a web server's does not", async () => {
  const { endpoint } = await notFound('');
  expect(await endpoint.socketUrl()).toBe(`ws://${endpoint.host}/devtools/browser`);
  await expect((await notFound('Not found')).endpoint.socketUrl()).rejects.toThrow('debugging port (HTTP 404)');
});

test('a closed port names both flags that Chrome needs', async () => {
  const { server, endpoint } = await notFound('');
  await once(server.close(), 'close');
  await expect(endpoint.socketUrl()).rejects.toThrow(/--remote-debugging-port and a --user-data-dir/);
});
