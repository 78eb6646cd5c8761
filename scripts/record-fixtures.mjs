// Records fixtures/runs again with the built product. Pages are served on loopback, so that no run names a local path.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { openSession } from '../dist/src/index.js';

const root = path.resolve(import.meta.dirname, '..');
const PORT = 8417;
const PAGES = { '/login': 'fixtures/pages/login.html', '/checkout': 'demo_pages/local_checkout.html' };
const FIXTURES = [
  { id: 'login_error', goal: 'Sign in with an empty form.', page: '/login', click: 'role=button[name="Sign in"]' },
  {
    id: 'modal_checkout',
    goal: 'Continue to payment.',
    page: '/checkout?email=kim@example.com',
    click: 'Continue to payment',
  },
  { id: 'visual_only_change', goal: 'Refresh the courier chart.', page: '/checkout', click: 'Refresh chart' },
];

const server = http.createServer((request, response) => {
  const file = PAGES[request.url.split('?')[0]];
  if (file) response.writeHead(200, { 'content-type': 'text/html' }).end(fs.readFileSync(path.join(root, file)));
  else response.writeHead(404).end();
});
await once(server.listen(PORT, '127.0.0.1'), 'listening');

for (const { id, goal, page, click } of FIXTURES) {
  const session = await openSession({
    url: `http://127.0.0.1:${PORT}${page}`,
    runsDir: path.join(root, 'fixtures/runs'),
    runId: id,
    force: true,
    model: 'gpt-4.1-mini',
    metadata: { goal },
  });
  try {
    const { route, summary } = await session.act({ type: 'click', target: click });
    console.log(`${id}: ${route} - ${summary}`);
  } finally {
    await session.close();
  }
}
server.close();
