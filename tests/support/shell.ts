import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { bdFlow, ROOT } from './bd-flow.js';
import { scratch, writeFile } from './scratch.js';

/** Waits for something that is sure to happen, however busy the machine is. */
export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

/** A working folder with the demo pages, `bd-flow` on the PATH, and sessions of its own that end with the test. */
export function shell() {
  const [cwd, temporary] = [scratch(), scratch()];
  fs.symlinkSync(path.join(ROOT, 'demo_pages'), path.join(cwd, 'demo_pages'));
  fs.mkdirSync(path.join(cwd, 'bin'));
  fs.symlinkSync(path.join(ROOT, 'dist/src/cli/bin.cjs'), path.join(cwd, 'bin/bd-flow'));
  const env = {
    TMPDIR: temporary,
    PATH: `${cwd}/bin:${process.env.PATH}`,
    BROWSERBASE_API_KEY: '',
    BROWSERBASE_CONNECT_URL: '',
  };
  const folder = path.join(temporary, `browserdelta-${process.getuid?.()}`);
  const sh = (line: string) => promisify(execFile)('sh', ['-c', line], { cwd, env: { ...process.env, ...env } });
  onTestFinished(async () => {
    const sockets = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.sock')) : [];
    for (const socket of sockets) await sh(`bd-flow close --session ${path.parse(socket).name}`);
  });
  const run = (...args: string[]) => bdFlow(args, { cwd, env });
  /** The output of a command that must succeed. */
  const ok = async (...args: string[]) => {
    const { stdout, stderr, status } = await run(...args);
    expect({ stderr, status }, `${args.join(' ')}\n${stdout}`).toEqual({ stderr: '', status: 0 });
    return stdout.trimEnd();
  };
  const json = async (...args: string[]) => JSON.parse(await ok(...args, '--json'));
  const write = (name: string, content) => writeFile(cwd, name, content);
  return { cwd, env, folder, sh, run, ok, json, write };
}

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container nobody may collect a process that has ended.
    return !(fs.existsSync('/proc') && /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

export async function childrenOf(pid: number) {
  const { stdout } = await promisify(execFile)('pgrep', ['-P', String(pid)]);
  return stdout.trim().split('\n').map(Number);
}
