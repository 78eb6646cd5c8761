import { once } from 'node:events';
import http from 'node:http';

export const PASSWORD = 'maple-83-gate';

export type Fault = 'renamed' | 'swapped' | 'no message' | 'console error';

const HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';

function signIn(refused: boolean) {
  return `${HEAD}<title>Sign in</title><form method="post" action="/login">${refused ? '<p>Wrong password.</p>' : ''}
    <label>Password <input type="password" name="password"></label> <button>Sign in</button></form>`;
}

function orders(fault: Fault | undefined) {
  const buttons = [
    `<button data-do="archive">${fault === 'renamed' ? 'File away' : 'Archive'}</button>`,
    '<button data-do="delete">Delete</button>',
  ];
  const rows = ['Tea', 'Jam', 'Oil'].map(
    (name) =>
      `<tr data-name="${name}"><td>${name}<td>${(fault === 'swapped' ? buttons.toReversed() : buttons).join(' ')}`,
  );
  return `${HEAD}<title>Orders</title><h1>Orders</h1><p>Signed in at ${new Date().toISOString()}</p>
    <label>Note <input></label><table>${rows.join('')}</table><p role="status"></p><a href="/login">Sign out</a>
    <footer>Made in ${Math.ceil(Math.random() * 90)} ms</footer>
    <script>onclick = async ({ target }) => {
      const row = target.dataset.do && target.closest('tr');
      if (!row) return;
      await fetch('/do/' + target.dataset.do + '/' + row.dataset.name, { method: 'POST' });
      row.remove();
      if (target.dataset.do === 'delete') return ${fault === 'console error' ? 'console.error("row is null")' : ''};
      ${fault === 'no message' ? '' : 'document.querySelector("[role=status]").textContent = row.dataset.name + " was archived"'}
    }</script>`;
}

/** Serves on a port of its own the HTML that `respond` gives. */
export async function serve(
  respond: (request: http.IncomingMessage, response: http.ServerResponse) => Promise<string> | string,
) {
  const server = http.createServer(async (request, response) => {
    response.setHeader('content-type', 'text/html').end(await respond(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as any).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** `done` lists what its buttons have had it do. */
export async function startShop(fault?: Fault) {
  const done: string[] = [];
  const site = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.url?.startsWith('/do/')) return String(done.push(request.url.slice(4)));
    if (request.url === '/orders') return orders(fault);
    if (body === `password=${PASSWORD}`) response.writeHead(303, { location: '/orders' });
    return signIn(request.method === 'POST');
  });
  return { ...site, done };
}
