// The pages that are timed. Each has the same button, which rewrites one line of text at once.
import fs from 'node:fs';
import path from 'node:path';
import { PYTHON_DOCS } from '../rig/places.mjs';
import { sendFile, sendHtml, serve } from '../rig/serve.mjs';
import { orders, site } from '../truth/page.mjs';

export const BUTTON = 'Take a ticket';

/** What the line reads after so many clicks. */
export const ticket = (clicks) => `Ticket ${clicks} is yours`;

export const PAGES = {
  small: { label: 'small page', path: '/small' },
  'rows-500': { label: '500 rows', path: '/rows-500' },
  'rows-5000': { label: '5,000 rows', path: '/rows-5000' },
  stdtypes: { label: 'stdtypes.html', path: '/library/stdtypes.html' },
};

const COUNTER = `<button id="take">${BUTTON}</button><p id="ticket">${ticket(0)}</p><script>let clicks = 0;
document.getElementById('take').onclick = () => {
  document.getElementById('ticket').textContent = \`${ticket(`\${++clicks}`)}\`; };</script>`;

/** `churn(ms)` replaces 1,000 rows in every frame for that long, and resolves to the frames a second. */
const CHURN = `const rowAt = (n) => '<tr><td>' + n + '<td>Customer ' + n + '<td>$' + (n * 7) % 900 + '<td><button>Edit</button>';
let first = 0;
window.churn = async (ms) => {
  const started = await new Promise(requestAnimationFrame);
  for (let frames = 1; ; frames++) {
    $('rows').innerHTML = Array.from({ length: 1000 }, () => rowAt(first++)).join('');
    const elapsed = (await new Promise(requestAnimationFrame)) - started;
    if (elapsed >= ms) return (1000 * frames) / elapsed;
  }
};`;

function stdtypesWithCounter() {
  const file = path.join(PYTHON_DOCS, PAGES.stdtypes.path);
  if (!fs.existsSync(file)) throw new Error(`${file} is missing: install python3.11-doc with apt`);
  return fs.readFileSync(file, 'utf8').replace('</h1>', () => `</h1>${COUNTER}`);
}

export function serveTimedPages() {
  const made = new Map([
    ['/blank', site('')],
    ['/churn', site(orders(1000), CHURN)],
    [PAGES.small.path, site(COUNTER)],
    [PAGES['rows-500'].path, site(COUNTER + orders(500))],
    [PAGES['rows-5000'].path, site(COUNTER + orders(5000))],
    [PAGES.stdtypes.path, stdtypesWithCounter()],
  ]);
  return serve(({ pathname }, response) =>
    made.has(pathname) ? sendHtml(response, made.get(pathname)) : sendFile(response, path.join(PYTHON_DOCS, pathname)),
  );
}
