import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const ROOT = path.resolve(import.meta.dirname, '../..');

/** Starts the built command line. */
export function startBdFlow(args: string[], { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, [path.join(ROOT, 'dist/src/cli/bin.cjs'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill());
  return child;
}

export async function bdFlow(args: string[], { input = '', ...options }: any = {}) {
  const child = startBdFlow(args, options);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}
