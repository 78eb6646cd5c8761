import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BrowserDeltaError, InputError } from '../../model/errors.js';
import { quoted } from '../../model/text.js';

/** The limit on macOS, which is the lowest. A longer path is silently truncated. */
const MAX_SOCKET_PATH_BYTES = 103;

/** Where a named session is found. */
export interface SessionAddress {
  name: string;
  /** Only its owner can enter it. */
  folder: string;
  socket: string;
  log: string;
}

export function sessionAddress(name: string): SessionAddress {
  if (!/^\w[\w.-]{0,39}$/.test(name))
    throw new InputError(`the session name ${quoted(name, 60)} must be up to 40 letters, digits, "_", "." or "-"`);
  const folder = privateFolder();
  const file = path.join(folder, `${name}.sock`);
  const log = path.join(folder, `${name}.log`);
  if (process.platform === 'win32') return { name, folder, log, socket: `\\\\.\\pipe\\${file}` };
  if (Buffer.byteLength(file) > MAX_SOCKET_PATH_BYTES)
    throw new InputError(`${file} is too long for a socket: shorten the session name, or set TMPDIR`);
  return { name, folder, log, socket: file };
}

/** Anyone may have made it first, and would then be sent every password that is typed. */
function privateFolder(): string {
  const user = process.getuid?.();
  const folder = path.resolve(os.tmpdir(), `browserdelta-${user ?? 'sessions'}`);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new BrowserDeltaError(`cannot make ${folder} (${code}): set TMPDIR to a folder of yours`, { cause });
  }
  const found = fs.lstatSync(folder);
  if (user !== undefined && !(found.isDirectory() && found.uid === user && (found.mode & 0o077) === 0))
    throw new BrowserDeltaError(`${folder} must be a folder that only you can use: remove it, or set TMPDIR`);
  return folder;
}
