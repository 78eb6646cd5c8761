import os from 'node:os';
import path from 'node:path';
import { BrowserDeltaError, messageOf } from '../../model/errors.js';
import { type TemporaryFolder, temporaryFolder } from '../../sinks/files/temporary-folder.js';

/** How the profiles that Playwright makes are named. */
const PLAYWRIGHT_PREFIX = 'playwright_';

const inUse = new Set<TemporaryFolder>();

/** Where a launched browser keeps its files. If we are killed, the next launch removes them. */
export interface Profile {
  userDataDir: string;
  /** Downloads go here. */
  artifactsDir: string;
  /** For a browser that uses a profile of Playwright's, in place of `userDataDir`. */
  adopt(userDataDir: string): Promise<void>;
  /** For a program that exits without closing its session. To be called once the browser has started. */
  removeAtExit(): void;
  remove(): Promise<void>;
}

export async function newProfile(): Promise<Profile> {
  const folder = await temporaryFolder(os.tmpdir(), 'browserdelta-profile-', PLAYWRIGHT_PREFIX).catch(
    (cause: unknown) => {
      throw new BrowserDeltaError(`cannot make a browser profile in ${os.tmpdir()}: ${messageOf(cause)}`, { cause });
    },
  );
  return {
    userDataDir: path.join(folder.path, 'user-data'),
    artifactsDir: path.join(folder.path, 'artifacts'),
    adopt: folder.adopt,
    removeAtExit() {
      inUse.add(folder);
      // Behind Playwright's listener, which kills the browser.
      process.off('exit', removeAll).on('exit', removeAll);
    },
    async remove() {
      await folder.remove();
      inUse.delete(folder);
    },
  };
}

function removeAll(): void {
  for (const folder of inUse) {
    try {
      folder.removeSync();
    } catch {
      // It is left to the next launch, and the program keeps its exit status.
    }
  }
}
