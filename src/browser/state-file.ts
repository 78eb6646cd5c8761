import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { BrowserContext } from 'playwright';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';
import { decodeText } from '../../model/input/decode.js';
import { parseJson } from '../../model/input/json.js';
import { isRecord } from '../../model/input/misspelt-key.js';
import { makeFolder } from '../../sinks/files/make-folder.js';
import { rename } from '../../sinks/files/rename.js';

export type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

/** A file of cookies and storage in Playwright's format. No error repeats what is in it. */
export class StateFile {
  private constructor(
    readonly path: string,
    /** As it was last read or written. */
    public state: StorageState,
  ) {}

  /** One that is missing is made now, so that a login is not lost to a folder that cannot be written. */
  static async open(given: string): Promise<StateFile> {
    const file = new StateFile(await fs.realpath(given).catch(() => path.resolve(given)), { cookies: [], origins: [] });
    const stats = await fs.stat(file.path).catch(() => undefined);
    if (stats && !stats.isFile()) throw new InputError(`${given} is no file, and cannot hold a storage state`);
    if (stats?.size) file.state = { ...file.state, ...(await read(given)) };
    else await file.write({});
    return file;
  }

  /** Replaces these parts. A reader finds the old file or the new, and only its owner can read either. */
  async write(parts: Partial<StorageState>): Promise<void> {
    const state = { ...this.state, ...parts };
    const draft = `${this.path}.${randomBytes(4).toString('hex')}.tmp`;
    try {
      await makeFolder(path.dirname(draft));
      await fs.writeFile(draft, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600, flag: 'wx', flush: true });
      await rename(draft, this.path);
    } catch (cause) {
      await fs.unlink(draft).catch(() => {});
      throw new BrowserDeltaError(`cannot write ${this.path}: ${messageOf(cause).split(',')[0]}`, { cause });
    }
    this.state = state;
  }
}

async function read(file: string): Promise<Partial<StorageState>> {
  const bytes = await fs.readFile(file).catch((cause: unknown) => {
    throw new InputError(`cannot read ${file}: ${messageOf(cause).split(',')[0]}`, { cause });
  });
  const state = parsed(decodeText(bytes, file), file);
  if (isRecord(state)) {
    const lists = [state.cookies, state.origins].filter((it) => it !== undefined);
    // Any other object is some other file, which must not be written over.
    if (lists.every(Array.isArray) && (lists.length > 0 || Object.keys(state).length === 0)) return state;
  }
  throw new InputError(`${file} is no storage state: expected JSON with the lists "cookies" and "origins"`);
}

function parsed(text: string, file: string): unknown {
  try {
    return parseJson(text, '').value;
  } catch (error) {
    // Only the line is passed on, since the parser quotes what it found there.
    const line = /^:(\d+)/.exec(messageOf(error))?.[1] ?? 1;
    throw new InputError(`${file} is no storage state: it is not valid JSON at line ${line}`);
  }
}
