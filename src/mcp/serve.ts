import { Console } from 'node:console';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { SessionHost } from '../host/session-host.js';
import type { SessionOptions } from '../session-options.js';
import { toolServer } from './tools.js';

/** Serves on stdin and stdout until the client leaves or `signal` aborts, and then closes the browser. */
export async function serveMcp(options: SessionOptions, signal: AbortSignal): Promise<void> {
  // Stdout carries the protocol, and a user's operator may log.
  globalThis.console = new Console(process.stderr);
  const host = new SessionHost('call open with a URL');
  const server = serveStdio(() => toolServer(host, options), { onerror: ({ message }) => console.error(message) });
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    signal.addEventListener('abort', resolve);
  });
  await Promise.all([host.close(), server.close()]);
}
