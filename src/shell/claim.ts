import { once } from 'node:events';
import fs from 'node:fs';
import type net from 'node:net';
import path from 'node:path';
import { withLock } from '../../sinks/files/lock.js';
import type { SessionAddress } from './address.js';
import { connect } from './protocol.js';

/** Listens on the session's socket, replacing one that a dead process left. False if a live one has it. */
export function claim(server: net.Server, { folder, name, socket }: SessionAddress): Promise<boolean> {
  // Without a lock, two processes could both find the socket dead, and the second remove the first one's new socket.
  return withLock(path.join(folder, `${name}.lock`), async () => {
    const rival = await connect(socket);
    rival?.destroy();
    if (rival) return false;
    const isFile = process.platform !== 'win32';
    if (isFile) fs.rmSync(socket, { force: true });
    await once(server.listen(socket), 'listening');
    if (isFile) fs.chmodSync(socket, 0o600);
    return true;
  });
}
