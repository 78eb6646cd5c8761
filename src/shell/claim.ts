import { once } from 'node:events';
import fs from 'node:fs';
import type net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionAddress } from './address.js';
import { connect } from './protocol.js';

/** The lock is held for a few system calls, so one of this age was left by a process that was killed. */
const ABANDONED_MS = 10_000;
const RETRY_MS = 10;

/** Listens on the session's socket, replacing one that a dead process left. False if a live one has it. */
export async function claim(server: net.Server, { folder, name, socket }: SessionAddress): Promise<boolean> {
  // Without a lock, two processes could both find the socket dead, and the second remove the first one's new socket.
  const lock = path.join(folder, `${name}.lock`);
  while (!tryLock(lock)) await sleep(RETRY_MS);
  try {
    const rival = await connect(socket);
    rival?.destroy();
    if (rival) return false;
    const isFile = process.platform !== 'win32';
    if (isFile) fs.rmSync(socket, { force: true });
    await once(server.listen(socket), 'listening');
    if (isFile) fs.chmodSync(socket, 0o600);
    return true;
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    fs.writeFileSync(lock, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const madeAt = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - madeAt) > ABANDONED_MS) fs.rmSync(lock, { force: true });
    return false;
  }
}
