import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { isLocked, lock, tryLock } from './lock.js';

const LOCK_SUFFIX = '.lock';
const WHOLE = { recursive: true, force: true, maxRetries: 5 };

export interface TemporaryFolder {
  readonly path: string;
  /** False if the folder that it lies in has been moved or removed. */
  isInPlace(): boolean;
  remove(): Promise<void>;
  /** For a process that is exiting. */
  removeSync(): void;
}

/**
 * A folder that only its owner can enter, with a lock beside it for as long as it is in use. Making one removes those
 * with the same prefix that killed processes have left.
 */
export async function temporaryFolder(parent: string, prefix: string): Promise<TemporaryFolder> {
  const folder = path.resolve(parent, prefix + randomUUID());
  // The lock comes first and goes last, so a folder without one is abandoned.
  const held = await lock(folder + LOCK_SUFFIX);
  await fs.mkdir(folder, { mode: 0o700 }).catch((error: unknown) => {
    held.release();
    throw error;
  });
  // What cannot be removed now is tried again the next time.
  const swept = foldersIn(parent, prefix).then(
    (folders) => Promise.allSettled(folders.map(removeIfAbandoned)),
    () => {},
  );
  return {
    path: folder,
    isInPlace: held.isHeld,
    async remove() {
      await swept;
      await fs.rm(folder, WHOLE).finally(held.release);
    },
    removeSync() {
      rmSync(folder, WHOLE);
      held.release();
    },
  };
}

/** Whether a living process has a temporary folder with this prefix. */
export async function hasFolderInUse(parent: string, prefix: string): Promise<boolean> {
  const folders = await foldersIn(parent, prefix);
  return (await Promise.all(folders.map((folder) => isLocked(folder + LOCK_SUFFIX)))).includes(true);
}

/** Also those of which only the lock file is there. */
async function foldersIn(parent: string, prefix: string): Promise<string[]> {
  const names = (await fs.readdir(parent)).filter((name) => name.startsWith(prefix));
  return [...new Set(names.map((name) => path.resolve(parent, path.basename(name, LOCK_SUFFIX))))];
}

async function removeIfAbandoned(folder: string): Promise<void> {
  // Another user could swap a link into a folder of theirs while we remove it.
  const { uid } = await fs.lstat(folder).catch(() => fs.lstat(folder + LOCK_SUFFIX));
  if (uid !== (process.getuid?.() ?? uid)) return;
  const held = await tryLock(folder + LOCK_SUFFIX);
  if (held) await fs.rm(folder, WHOLE).finally(held.release);
}
