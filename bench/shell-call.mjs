// Times whole `bd-flow` commands against a bare Node start. Run `npm run build` first.
import { execFileSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';

const ROUNDS = 40;
const root = path.resolve(import.meta.dirname, '..');
const session = `bench-${process.pid}`;
const bdFlow = (...args) => [path.join(root, 'dist/src/cli/main.js'), ...args, '--session', session];

function timed(args) {
  const started = performance.now();
  try {
    execFileSync(process.execPath, args, { cwd: root, stdio: 'ignore' });
  } catch (error) {
    if (error.status !== 2) throw error;
  }
  return performance.now() - started;
}

const CALLS = {
  'node -e 0': ['-e', '0'],
  // The background process refuses it at once, so this is a whole round trip with no browser in it.
  'round trip': bdFlow('observe', '--region', 'none'),
  observe: bdFlow('observe'),
  click: bdFlow('click', 'Email'),
};

timed(bdFlow('open', 'demo_pages/local_checkout.html', '--runtime', 'local'));
const times = Object.values(CALLS).map(() => []);
try {
  // The calls take turns, so that a busy machine slows them alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, args] of Object.values(CALLS).entries()) times[index].push(timed(args));
  }
} finally {
  timed(bdFlow('close'));
}

const [bare] = times.map((list) => list.sort((a, b) => a - b));
console.log(`${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}, load ${os.loadavg()[0].toFixed(1)}`);
for (const [index, name] of Object.keys(CALLS).entries()) {
  const figure = (at) => `${times[index][at].toFixed(0)} ms (+${(times[index][at] - bare[at]).toFixed(0)})`;
  console.log(`${name.padEnd(12)} fastest ${figure(0)}, median ${figure(ROUNDS / 2)}`);
}
