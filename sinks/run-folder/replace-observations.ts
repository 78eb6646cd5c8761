import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Observation } from '../../model/observation.js';
import { OBSERVATIONS_FILE } from '../../model/run.js';
import { bytesOf, imagesToStore, observationLine, storeImages } from './files.js';
import { copyAsLive, fingerprint, LIVE_FOLDER, liveFingerprints } from './live-observations.js';
import { moveIn } from './move-in.js';
import { isSystemError, writeFailure } from './write-failure.js';

const STAGING_PREFIX = '.compacting-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/**
 * Replaces a run's observations and their images once all the new ones are written, so a failure changes nothing.
 * If any that were shown live would change, the old ones are first kept in a folder, whose path is returned.
 */
export async function replaceObservations(
  runFolder: string,
  observations: AsyncIterable<Observation>,
): Promise<{ liveFolder?: string }> {
  try {
    return await replaceIn(path.resolve(runFolder), observations);
  } catch (error) {
    throw isSystemError(error) ? writeFailure(runFolder, error) : error;
  }
}

async function replaceIn(folder: string, observations: AsyncIterable<Observation>): Promise<{ liveFolder?: string }> {
  await removeAbandoned(folder);
  const staging = await fs.mkdtemp(path.join(folder, STAGING_PREFIX));
  try {
    const fresh = path.join(staging, 'new');
    const changesLive = await stage(folder, fresh, observations);
    const liveFolder = changesLive ? await keepLive(folder, path.join(staging, LIVE_FOLDER)) : undefined;
    await moveIn(fresh, folder);
    return { liveFolder };
  } finally {
    await fs.rm(staging, { recursive: true, force: true });
  }
}

/** Returns whether a live observation is missing from the new ones. */
async function stage(folder: string, fresh: string, observations: AsyncIterable<Observation>): Promise<boolean> {
  const unmatched = await liveFingerprints(folder);
  await fs.mkdir(fresh);
  const rows = await fs.open(path.join(fresh, OBSERVATIONS_FILE), 'ax');
  try {
    for await (const observation of observations) {
      const images = await Promise.all(observation.images.map(({ image }) => bytesOf(image)));
      const asLive = unmatched.get(observation.step) === fingerprint(observation.llm_observation, images);
      if (asLive) unmatched.delete(observation.step);
      await storeImages(fresh, imagesToStore(folder, observation));
      await rows.appendFile(observationLine(asLive ? observation : { ...observation, replayed: true }));
    }
  } finally {
    await rows.close();
  }
  return unmatched.size > 0;
}

async function keepLive(folder: string, staged: string): Promise<string | undefined> {
  const liveFolder = path.join(folder, LIVE_FOLDER);
  if (existsSync(liveFolder)) return undefined;
  await copyAsLive(folder, staged);
  await fs.rename(staged, liveFolder);
  return liveFolder;
}

/** What a killed process left behind. A younger folder may belong to one that is still at work. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder)) {
    if (!name.startsWith(STAGING_PREFIX)) continue;
    const staging = path.join(folder, name);
    const stats = await fs.stat(staging).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
      await fs.rm(staging, { recursive: true, force: true });
  }
}
