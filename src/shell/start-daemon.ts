import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { BrowserDeltaError } from '../../model/errors.js';
import { bundledFile } from '../cli/package-files.js';
import type { SessionAddress } from './address.js';

/**
 * Resolves once the new process listens, or has found that another one does. The bundle starts sooner, but a user's
 * operators import the library's own modules, and must find the session using the same ones.
 */
export function startDaemon({ name, log }: SessionAddress, hasOwnChain: boolean): Promise<void> {
  const program = bundledFile(`dist/src/shell/${hasOwnChain ? 'daemon-main.js' : 'daemon-bundle.js'}`);
  const errors = fs.openSync(log, 'a', 0o600);
  // It must hold none of our streams, or `$(bd-flow open …)` would wait for it to end.
  const child = spawn(process.execPath, [program, name], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', errors, errors, 'ipc'],
  });
  fs.closeSync(errors);
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new BrowserDeltaError(`the background process did not start: see ${log}`));
    child.once('error', fail).once('disconnect', fail);
    child.once('message', () => {
      resolve();
      child.disconnect();
      child.unref();
    });
  });
}
