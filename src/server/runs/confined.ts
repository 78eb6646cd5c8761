import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../../model/errors.js';
import { isInside, pathInRun } from '../../../model/run-paths.js';
import { quoted } from '../../../model/text.js';

/** The plain file that a pointer names, if there is one. It throws if the pointer or a link leads out of the folder. */
export async function fileInside(folder: string, pointer: string): Promise<string | undefined> {
  const file = pathInRun(folder, pointer);
  const real = await fs.realpath(file).catch(() => undefined);
  if (real === undefined) return undefined;
  if (!isInside(await fs.realpath(folder), real)) throw linkError(pointer);
  return (await fs.stat(real)).isFile() ? file : undefined;
}

/** Compacting and evaluating read and write all over a run, so first no link in it may lead out. */
export async function refuseLinksOut(realFolder: string): Promise<void> {
  const folders = [realFolder];
  for (const folder of folders) {
    for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) folders.push(file);
      if (!entry.isSymbolicLink()) continue;
      const real = await fs.realpath(file).catch(() => undefined);
      if (real === undefined || !isInside(realFolder, real)) throw linkError(path.relative(realFolder, file));
    }
  }
}

function linkError(pointer: string): InputError {
  return new InputError(`${quoted(pointer)} is a link to outside the run folder`);
}

/** It differs whenever the file has changed. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}-${size}-${mtimeMs}`;
}
