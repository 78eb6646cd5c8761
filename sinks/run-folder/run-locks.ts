import path from 'node:path';
import { InputError } from '../../model/errors.js';
import { isLocked, type Lock, lock } from '../files/lock.js';
import { hasFolderInUse, type TemporaryFolder, temporaryFolder } from '../files/temporary-folder.js';

/** In the run, so that it is the same lock by whatever link or mount the run is reached. */
const RECORDING_LOCK = '.recording.lock';
const STAGING_PREFIX = '.compacting-';

/** The same call will do once another has finished with the run. */
export class RunInUse extends InputError {}

export function lockForRecording(folder: string): Promise<Lock> {
  return lock(path.join(folder, RECORDING_LOCK));
}

export function stagingFolder(folder: string): Promise<TemporaryFolder> {
  return temporaryFolder(folder, STAGING_PREFIX);
}

export function isRecording(folder: string): Promise<boolean> {
  return isLocked(path.join(folder, RECORDING_LOCK));
}

export async function assertNotRecording(folder: string, advice: string): Promise<void> {
  if (await isRecording(folder)) throw new RunInUse(`the run ${folder} is being recorded: ${advice}`);
}

export async function assertNotCompacting(folder: string, advice: string): Promise<void> {
  if (await hasFolderInUse(folder, STAGING_PREFIX))
    throw new RunInUse(`the run ${folder} is being compacted: ${advice}`);
}
