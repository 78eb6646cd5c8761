// The sites, services and files that the manual's samples speak of, on loopback.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { ROOT } from '../support/bd-flow.js';
import { startDebugBrowser } from '../support/debug-browser.js';
import { choosing } from '../support/model-server.js';
import { writeFile } from '../support/scratch.js';

/** It has each control that a sample names, and fields enough for any ref to be one. */
const SHOP = `<!doctype html><title>Shop</title><link rel="icon" href="data:,">
  ${Array.from({ length: 20 }, (_, at) => `<input aria-label="Line ${at}">`).join('')}
  <input aria-label="Email"><input aria-label="Password" type="password">
  <button>Sign in</button><button>Save</button><button>Checkout</button>
  <button onclick="this.after('Link copied')">Copy link</button>`;
const CUSTOMERS = `<!doctype html><title>Customers</title><link rel="icon" href="data:,">
  <input aria-label="Password" type="password"><table>
  ${['Ada', 'Bo'].map((name) => `<tr><td>${name}<td><button onclick="edit.hidden = false">Edit</button>`).join('')}</table>
  <div id="edit" hidden><input aria-label="City"><button onclick="this.after('Saved')">Save</button><p>IBAN: CH93</div>`;
const CHECKOUT = fs.readFileSync(path.join(ROOT, 'demo_pages/local_checkout.html'));
const PAGES = { '/checkout': CHECKOUT, '/customers': CUSTOMERS };
const SITES = /https:\/\/(shop\.example|git\.example\.com)|http:\/\/(127\.0\.0\.1|localhost):[34]000/g;

export async function startStandIns() {
  const browser = await startDebugBrowser();
  const replies = {
    '/v1/responses': () => choosing({ type: 'done', rows: null }).body,
    '/v1/sessions': () => ({
      id: 's1',
      connectUrl: browser.socketUrl,
      createdAt: new Date(0),
      expiresAt: new Date(3e5),
    }),
    '/v1/sessions/s1': () => ({}),
  };
  const server = http.createServer((request, response) => {
    const reply = request.resume().url!.startsWith('/v1/sessions?') ? () => [] : replies[request.url!];
    if (reply) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply()));
    else response.writeHead(200, { 'content-type': 'text/html' }).end(PAGES[request.url!] ?? SHOP);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  return {
    origin,
    /** The sample with the stand-ins' addresses. Any other address is refused, so that no sample reaches out. */
    localised(code: string) {
      const local = code.replace(SITES, origin).replaceAll('9222', browser.port);
      const other = local.match(/\w+:\/\/[\w.:-]+/g)?.find((url) => url !== origin && url !== browser.url);
      if (other) throw new Error(`${other} needs a stand-in`);
      return local;
    },
    /** A key for Browserbase would send every sample there. */
    envFor: (code: string) => ({
      OPENAI_API_KEY: 'sk-made-up',
      OPENAI_BASE_URL: `${origin}/v1`,
      BROWSERBASE_BASE_URL: origin,
      BROWSERBASE_API_KEY: code.includes('browserbase') ? 'bb_made_up' : '',
    }),
    writeFiles(cwd: string) {
      const click = { type: 'click', selectors: [['aria/Save']], offsetX: 1, offsetY: 1 };
      writeFile(cwd, 'flow.json', { title: 'flow', steps: [{ type: 'navigate', url: origin }, click] });
      writeFile(cwd, 'rows.csv', 'name,city\nAda,Rome\nBo,Linz\n');
      writeFile(cwd, 'secrets.env', `PASSWORD=made-up-word\nPASSWORD_ORIGIN=${origin}\n`);
      writeFile(
        cwd,
        'my-agent.mjs',
        `import { openSession } from 'browserdelta';
        const session = await openSession({ url: '${origin}' });
        await session.observe();
        for (const target of ['Save', 'Copy link']) await session.act({ type: 'click', target });
        await session.close();`,
      );
    },
    async stop() {
      server.closeAllConnections();
      server.close();
      await browser.stop();
    },
  };
}
