// The pages that are timed. Each has the same button, which rewrites one line of text at once.
import fs from 'node:fs';
import path from 'node:path';
import { PYTHON_DOCS } from '../rig/places.mjs';
import { sendFile, sendHtml, serve } from '../rig/serve.mjs';
import { orders, repeat, site } from '../truth/page.mjs';
import { photograph } from './photograph.mjs';

export const BUTTON = 'Take a ticket';

/** What the line reads after so many clicks. */
export const ticket = (clicks) => `Ticket ${clicks} is yours`;

export const PAGES = {
  small: { label: 'small page', path: '/small' },
  'rows-500': { label: '500 rows', path: '/rows-500' },
  'rows-5000': { label: '5,000 rows', path: '/rows-5000' },
  stdtypes: { label: 'stdtypes.html', path: '/library/stdtypes.html' },
};

/** With those that only the shorter sections time. */
export const ALL_PAGES = {
  ...PAGES,
  os: { label: 'os.html', path: '/library/os.html' },
  photo: { label: 'photograph', path: '/photo' },
  spinner: { label: 'photograph and spinner', path: '/spinner' },
  'frames-50': { label: '50 iframes', path: '/frames-50' },
  'frames-500': { label: '500 iframes', path: '/frames-500' },
};

const PHOTO = '<img src="/photo.jpg" alt="A meadow" style="position:fixed;left:0;top:0;z-index:-1">';
const SPINNER = `<style>@keyframes turn{to{rotate:1turn}}</style>
<div class="at" style="width:32px;height:32px;border:4px solid;border-top-color:#0000;border-radius:50%;animation:turn 1s linear infinite"></div>`;

/** Filled by script, which takes Chromium little more than half as long as loading them. */
const frames = (count) => `${repeat(count, (n) => `<iframe title="Note ${n}"></iframe>`)}<script>
for (let n = 0; n < frames.length; n++) frames[n].document.body.innerHTML = '<p>Note ' + n + '</p><button>Keep</button>';</script>`;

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

function docsWithCounter(page) {
  const file = path.join(PYTHON_DOCS, page.path);
  if (!fs.existsSync(file)) throw new Error(`${file} is missing: install python3.11-doc with apt`);
  return fs.readFileSync(file, 'utf8').replace('</h1>', () => `</h1>${COUNTER}`);
}

export async function serveTimedPages() {
  const photo = await photograph();
  const made = new Map([
    ['/blank', site('')],
    ['/churn', site(orders(1000), CHURN)],
    [PAGES.small.path, site(COUNTER)],
    [PAGES['rows-500'].path, site(COUNTER + orders(500))],
    [PAGES['rows-5000'].path, site(COUNTER + orders(5000))],
    [PAGES.stdtypes.path, docsWithCounter(PAGES.stdtypes)],
    [ALL_PAGES.os.path, docsWithCounter(ALL_PAGES.os)],
    [ALL_PAGES.photo.path, site(COUNTER + PHOTO)],
    [ALL_PAGES.spinner.path, site(COUNTER + PHOTO + SPINNER)],
    [ALL_PAGES['frames-50'].path, site(COUNTER + frames(50))],
    [ALL_PAGES['frames-500'].path, site(COUNTER + frames(500))],
  ]);
  return serve(({ pathname }, response) => {
    if (pathname === '/photo.jpg') response.writeHead(200, { 'content-type': 'image/jpeg' }).end(photo);
    else if (made.has(pathname)) sendHtml(response, made.get(pathname));
    else sendFile(response, path.join(PYTHON_DOCS, pathname));
  });
}
