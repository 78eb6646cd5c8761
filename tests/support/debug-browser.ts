import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { findChromium } from '../../src/browser/find-chromium.js';

const FLAGS = [
  ...['--headless=new', '--no-sandbox', '--no-first-run', '--disable-quic', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update', '--disable-smooth-scrolling'],
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...['--window-size=1280,860', '--remote-debugging-port=0'],
];

/** A Chromium with a debugging port, as a user would start one. */
export async function startDebugBrowser(flags: string[] = []) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'bd-profile-'));
  const child = spawn(await findChromium(), [...FLAGS, ...flags, `--user-data-dir=${profile}`, 'about:blank'], {
    cwd: profile,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const socketUrl = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      const url = /^DevTools listening on (\S+)/.exec(line)?.[1];
      if (url) resolve(url);
    });
    exited.then(() => reject(new Error('Chromium did not start')));
  });
  const { port, origin } = new URL(socketUrl.replace('ws:', 'http:'));
  return {
    port,
    url: origin,
    socketUrl,
    cwd: profile,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async stop() {
      child.kill();
      await exited;
      await fs.promises.rm(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
