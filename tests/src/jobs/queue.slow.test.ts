import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import tls from 'node:tls';
import { Redis } from 'ioredis';
import { expect, onTestFinished, type TestContext, test, vi } from 'vitest';
import { fromQueued, toQueued } from '../../../src/jobs/queue/queued-job.js';
import { connect } from '../../../src/jobs/queue/redis.js';
import { bdFlow, startBdFlow } from '../../support/bd-flow.js';
import { listenTo } from '../../support/processes.js';
import { parseLines, scratch } from '../../support/scratch.js';
import { compactedSteps, projectWith, throughHook } from './many-runs.js';

vi.setConfig({ testTimeout: 240_000 });

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function startRedis({ skip }: TestContext, more: string[] = []) {
  if (spawnSync('redis-server', ['--version']).error) {
    console.warn('The queue is not tested, since redis-server is not installed (apt-get install redis-server).');
    skip('redis-server is not installed');
  }
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', 'made-up', ...more];
  const server = spawn('redis-server', args, { cwd: scratch() });
  onTestFinished(() => void server.kill('SIGKILL'));
  await listenTo(server.stdout).until(/Ready to accept connections/);
  return { server, port, queue: ['--queue', `redis://:made-up@127.0.0.1:${port}`] };
}

async function startWorker(args: string[], options) {
  const child = startBdFlow(['worker', '--jobs', '1', ...args], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const log = listenTo(child.stderr);
  await log.until(/serving the queue/);
  return { child, log };
}

test('with two workers, one killed in mid-job, every run ends compacted and whole', async (context) => {
  const { queue } = await startRedis(context);
  const { cwd, runs } = await projectWith(['a', 'b', 'c', 'd', 'e', 'f']);
  const hangs = `if (process.env.DOOMED && step === 2) { fs.writeFileSync('stuck', run); await until('never'); }`;
  const doomed = await startWorker(queue, { cwd, env: { DOOMED: '1' } });
  const compacting = bdFlow(['compact', ...runs, ...throughHook(cwd, hangs), ...queue, '--json'], { cwd });
  await vi.waitUntil(() => fs.existsSync(path.join(cwd, 'stuck')), { timeout: 120_000 });
  const survivor = await startWorker(queue, { cwd });
  doomed.child.kill('SIGKILL');

  const { stdout, status } = await compacting;
  expect([status, parseLines(stdout)]).toMatchObject([0, runs.map((run) => ({ run, steps: 2 }))]);
  for (const run of runs) expect(compactedSteps(cwd, run)).toEqual([1, 2]);
  expect(survivor.log.text).toContain(`compact ${path.join('runs', fs.readFileSync(path.join(cwd, 'stuck'), 'utf8'))}`);
  survivor.child.kill('SIGTERM');
  expect(await once(survivor.child, 'exit')).toEqual([143, null]);
});

test('eval waits for a worker, which may have the runs mounted elsewhere, and reports as it does alone', async (context) => {
  const { queue } = await startRedis(context);
  const { cwd, runs } = await projectWith(['a', 'b']);
  const args = ['eval', ...runs, 'runs/none', '--goal', 'Save'];
  const client = startBdFlow([...args, ...queue], { cwd });
  const [stdout, stderr, closed] = [listenTo(client.stdout), listenTo(client.stderr), once(client, 'close')];
  await stderr.until(/waiting for a worker/);
  const elsewhere = scratch();
  fs.symlinkSync(path.join(cwd, 'runs'), path.join(elsewhere, 'mount'), 'junction');
  await startWorker([...queue, '--runs-dir', 'mount'], { cwd: elsewhere });
  expect(await closed).toEqual([2, null]);
  expect(stderr.text).toMatch(/bd-flow: mount.none: no such run folder\n$/);
  expect(stdout.text).toBe((await bdFlow([...args, '--jobs', '1'], { cwd })).stdout);
});

test('a cluster serves the queue, also through the node that does not hold it', async (context) => {
  const nodes: { port: number; bus: number; queue: string[]; client: Redis }[] = [];
  for (const [first, last] of [
    [0, 8191],
    [8192, 16383],
  ] as const) {
    const bus = await freePort();
    const { port, queue } = await startRedis(context, ['--cluster-enabled', 'yes', '--cluster-port', String(bus)]);
    const client = new Redis({ host: '127.0.0.1', port, password: 'made-up' });
    onTestFinished(() => client.disconnect());
    await client.call('cluster', 'addslotsrange', first, last);
    for (const other of nodes) await client.call('cluster', 'meet', '127.0.0.1', other.port, other.bus);
    nodes.push({ port, bus, queue, client });
  }
  const { cwd, runs } = await projectWith(['a']);
  for (const { client } of nodes)
    await vi.waitUntil(async () => (await client.cluster('INFO')).includes('cluster_state:ok'), { timeout: 120_000 });
  const { child } = await startWorker(nodes[0]!.queue, { cwd });
  const { status, stderr } = await bdFlow(['compact', ...runs, ...nodes[1]!.queue], { cwd });
  expect([status, compactedSteps(cwd, runs[0]!)], stderr).toEqual([0, [1, 2]]);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
});

test("rediss:// sends the server's name in the handshake", async () => {
  const names: string[] = [];
  const server = tls.createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('no certificate'));
    },
  });
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => void server.close());
  await expect(connect(`rediss://localhost:${(server.address() as any).port}`)).rejects.toThrow('cannot use Redis');
  expect(names).toEqual(['localhost']);
});

test('a wrong password and a server that has gone are each one line, without the password', async (context) => {
  const { queue, server } = await startRedis(context);
  const refused = await bdFlow(['compact', 'runs/a', '--queue', queue[1]!.replace('made-up', 'guessed')]);
  server.kill();
  await once(server, 'exit');
  const gone = await bdFlow(['worker', ...queue, '--runs-dir', '.']);
  for (const [{ status, stderr }, cause] of [
    [refused, 'WRONGPASS'],
    [gone, 'ECONNREFUSED'],
  ] as const) {
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(`^bd-flow: cannot use Redis at 127.0.0.1:\\d+: .*${cause}.*\n$`),
    ]);
    expect(stderr).not.toMatch(/guessed|made-up/);
  }
});

test('a job cannot lead a worker out of its folders, or come from another release', () => {
  const runsDir = scratch();
  fs.symlinkSync(scratch(), path.join(runsDir, 'link'), 'junction');
  const job = { kind: 'compact', run: path.join(runsDir, 'a'), listsSteps: false } as const;
  const queued = toQueued(job, runsDir);
  const received = (change) => () => fromQueued({ ...queued, job: { ...queued.job, ...change } }, runsDir);
  expect(received({})()).toEqual(job);
  expect(received({ run: '../a' })).toThrow("not in the worker's runs folder");
  expect(received({ run: 'link/a' })).toThrow("not in the worker's runs folder");
  expect(received({ through: 'dom-diff, ..\\mine.mjs' })).toThrow("not in the worker's working folder");
  expect(() => fromQueued({ ...queued, release: '0.0.0' }, runsDir)).toThrow('from browserdelta 0.0.0');
  expect(() => toQueued(job, scratch())).toThrow('not in the shared runs folder');
});
