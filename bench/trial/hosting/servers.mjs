// Starts the applications' servers. Each start resolves to an instance, `{ stop }`, once it is ready.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 120_000;

export const originOf = (port) => `http://127.0.0.1:${port}`;

export const answersAt = (url) => async () => (await fetch(url, { signal: AbortSignal.timeout(START_MS) })).ok;

/** The server has a process group of its own, so that its workers end with it. */
export async function startServer(command, args, { isReady, ...options }) {
  const child = spawn(command, args, { ...options, stdio: 'ignore', detached: true });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  async function stop() {
    if (isRunning()) process.kill(-child.pid);
    await exited;
  }
  const deadline = Date.now() + START_MS;
  while (isRunning() && Date.now() < deadline) {
    if (await isReady().catch(() => false)) return { stop };
    await sleep(200);
  }
  await stop();
  throw new Error(`This did not start: ${command} ${args.join(' ')}`);
}

export const startPhp = (port, root, env, page = '/', user = {}) =>
  startServer('php', ['-S', `127.0.0.1:${port}`, '-t', root], {
    ...user,
    env: { ...process.env, PHP_CLI_SERVER_WORKERS: '4', ...env },
    isReady: answersAt(originOf(port) + page),
  });

export async function listen(server, port) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { stop: () => server.close() };
}

/** For a server that needs more than its instance's two ports. */
export async function sparePort() {
  const server = net.createServer();
  const { stop } = await listen(server, 0);
  const { port } = server.address();
  await once(stop(), 'close');
  return port;
}

/** Another server on the port would pass for the one that is starting. */
export async function assertFree(port) {
  const { stop } = await listen(net.createServer(), port).catch(({ code }) => {
    throw new Error(`Port ${port} cannot be used (${code}): stop the last stage, or set TRIAL_PORT`);
  });
  stop();
}

/** Starts them in turn, as one instance. If one fails, those before it are stopped. */
export async function startAll(...starts) {
  const running = [];
  const stop = () => Promise.all(running.map((instance) => instance.stop()));
  try {
    for (const start of starts) running.push(await start());
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop };
}

/** A call to an application's own API. It throws unless the answer is a success. */
export async function request(url, options) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response;
}
