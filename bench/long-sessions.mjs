// Whether memory stays flat in long, loud and parallel sessions. Run `npm run build` first.
// Usage: node --expose-gc bench/long-sessions.mjs [steps] [loud] [parallel]
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from '../dist/src/browser/launch.js';
import { openSession } from '../dist/src/index.js';
import { startSession } from '../dist/src/session/open-session.js';

const STEPS = 5000;
const LOUD_MINUTES = 10;
const SESSIONS = 8;
/** The share of a run after which the heap is first measured. */
const WARM_UP = 0.1;

const COUNTER = `<button onclick="add()">Add</button><ul id="list"></ul><script>let n = 0;
  function add() { list.insertAdjacentHTML('beforeend', '<li>Item ' + ++n + ' <button>Remove</button>'); if (n > 10) list.firstChild.remove(); }</script>`;
const LOUD = `${COUNTER}<p id="clock"></p><div id="feed"></div><canvas id="chart"></canvas>
  <div style="width:20px;height:20px;background:#36c;animation:turn 1s linear infinite"></div><style>@keyframes turn{to{rotate:360deg}}</style>
  <script>setInterval(async () => {
    const { status } = await fetch('/missing?' + Date.now());
    clock.textContent = new Date().toISOString();
    feed.innerHTML = '<p>Quote ' + Math.random() + '</p><button>Buy</button>';
    chart.getContext('2d').fillRect(Math.random() * 300, Math.random() * 150, 4, 4);
    console.log('tick', { status });
    console.error('poll failed at ' + Date.now());
  }, 200)</script>`;
const ADD = { type: 'click', target: 'Add' };

const server = http.createServer(({ url }, response) => {
  const html = { '/counter': COUNTER, '/loud': LOUD }[url];
  response.writeHead(html ? 200 : 404, { 'content-type': 'text/html' }).end(html);
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const origin = `http://127.0.0.1:${server.address().port}`;
const runsDir = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-long-'));

async function heapsOf(cdp) {
  await cdp.send('HeapProfiler.collectGarbage');
  globalThis.gc();
  return { node: process.memoryUsage().heapUsed, page: (await cdp.send('Runtime.getHeapUsage')).usedSize };
}

/** Records a session in which `round` is called `rounds` times, and compares the heaps after warm-up and at the end. */
async function measureGrowth(name, page, rounds, round) {
  const runtime = await launch({});
  const session = await startSession({ url: origin + page, runId: name, runsDir }, async () => runtime);
  const cdp = await runtime.page.context().newCDPSession(runtime.page);
  let warm;
  for (let done = 1; done <= rounds; done++) {
    await round(session);
    if (done === Math.round(rounds * WARM_UP)) warm = await heapsOf(cdp);
  }
  const last = await heapsOf(cdp);
  await session.close();
  const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);
  for (const heap of ['node', 'page']) {
    const growth = (100 * (last[heap] / warm[heap] - 1)).toFixed(0);
    console.log(`${name}, ${heap} heap: ${megabytes(warm[heap])} MB, then ${megabytes(last[heap])} MB (${growth}%)`);
  }
}

async function ownCounts(index) {
  const session = await openSession({ url: `${origin}/counter`, runId: `parallel-${index}`, runsDir });
  let right = 0;
  for (let n = 1; n <= 20; n++) if ((await session.act(ADD)).llm_observation.includes(`"Item ${n}"`)) right++;
  await session.close();
  return right;
}

const sections = {
  steps: () => measureGrowth('steps', '/counter', STEPS, (session) => session.act(ADD)),
  loud: () =>
    measureGrowth('loud', '/loud', LOUD_MINUTES * 6, (session) => Promise.all([session.act(ADD), sleep(10_000)])),
  async parallel() {
    const right = await Promise.all(Array.from({ length: SESSIONS }, (_, index) => ownCounts(index)));
    console.log(`${SESSIONS} sessions at once: ${right.reduce((a, b) => a + b)} of ${SESSIONS * 20} steps right`);
  },
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) await sections[name]();
} finally {
  server.close();
  fs.rmSync(runsDir, { recursive: true });
}
