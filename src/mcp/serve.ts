import { Console } from 'node:console';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { SessionOptions } from '../session-options.js';
import { Toolbox } from '../tools/toolbox.js';
import { toolServer } from './server.js';

/** Serves on stdin and stdout until the client leaves or `signal` aborts, and then closes the browser. */
export async function serveMcp(options: SessionOptions, isStructured: boolean, signal: AbortSignal): Promise<void> {
  // Stdout carries the protocol, and a user's operator may log.
  globalThis.console = new Console(process.stderr);
  const toolbox = new Toolbox(options);
  const server = serveStdio(() => toolServer(toolbox, isStructured), {
    onerror: ({ message }) => console.error(message),
  });
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    signal.addEventListener('abort', resolve);
  });
  await Promise.all([toolbox.close(), server.close()]);
}
