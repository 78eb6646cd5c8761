// Times whole `bd-flow` commands against a bare Node start. Run `npm run build` first.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const ROUNDS = 21;
const root = path.resolve(import.meta.dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-'));
// Extra certificates slow every start of Node alike, and would only add noise.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = { ...process.env, TMPDIR: scratch };
const bdFlow = (...args) => [path.join(root, 'dist/src/cli/bin.cjs'), ...args];

/** The command's own processor time means something on a busy machine too. */
const meter = path.join(scratch, 'meter.cjs');
fs.writeFileSync(meter, "process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.cpuUsage())));");

function timed(args, expectedStatus = 0) {
  const stdio = ['ignore', 'ignore', 'pipe', 'pipe'];
  const started = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ['-r', meter, ...args], { cwd: root, env, stdio });
  const wall = performance.now() - started;
  if (status !== expectedStatus) throw new Error(`${args.join(' ')}: ${stderr}`);
  const { user, system } = JSON.parse(output[3]);
  return { wall, cpu: (user + system) / 1000 };
}

const CALLS = {
  'node -e 0': () => timed(['-e', '0']),
  // The background process refuses it at once, so this is a whole round trip with no browser in it.
  'round trip': () => timed(bdFlow('observe', '--region', 'none'), 2),
  observe: () => timed(bdFlow('observe')),
};

timed(bdFlow('open', 'demo_pages/local_checkout.html', '--runtime', 'local'));
const times = Object.values(CALLS).map(() => []);
try {
  // The calls take turns, so that a busy machine slows them alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, call] of Object.values(CALLS).entries()) times[index].push(call());
  }
} finally {
  timed(bdFlow('close'));
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}

const median = (index, kind) => times[index].map((time) => time[kind]).sort((a, b) => a - b)[ROUNDS >> 1];
console.log(`${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}, load ${os.loadavg()[0].toFixed(1)}`);
for (const [index, name] of Object.keys(CALLS).entries()) {
  const figure = (kind) =>
    `${median(index, kind).toFixed(0)} ms (+${(median(index, kind) - median(0, kind)).toFixed(0)})`;
  console.log(`${name.padEnd(12)} wall ${figure('wall')}, processor ${figure('cpu')}`);
}
