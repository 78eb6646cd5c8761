import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../model/errors.js';
import type { FieldPath, JsonDocument } from '../../model/input/json.js';
import { fieldError, refuseNewerFormat, validated } from '../../model/input/validate.js';
import { MANIFEST_FILE, OBSERVATIONS_FILE, RunManifest } from '../../model/run.js';
import { isInside, pathInRun } from '../../model/run-paths.js';
import { quoted } from '../../model/text.js';
import { readJson } from '../files.js';

export interface RunFiles {
  manifest: RunManifest;
  stepsFile: string;
  /** The file that a pointer at `field` of `document` names. It exists, and no link leads it out of the run. */
  locate(pointer: string, document: JsonDocument, field: FieldPath): Promise<string>;
}

export async function openRun(folder: string): Promise<RunFiles> {
  const manifestFile = path.join(folder, MANIFEST_FILE);
  if (!existsSync(folder)) throw new InputError(`${folder}: no such run folder`);
  if (!isFile(manifestFile)) throw new InputError(`${folder}: not a run folder, since it has no ${MANIFEST_FILE}`);
  const realFolder = realpathSync.native(folder);
  for (const file of [manifestFile, path.join(folder, OBSERVATIONS_FILE)].filter(existsSync)) {
    if (!isInside(realFolder, realpathSync.native(file)))
      throw new InputError(`${file} is a link to outside the run folder`);
    if (!isFile(file)) throw new InputError(`${file} is not a file`);
  }
  const manifestDocument = await readJson(manifestFile);
  refuseNewerFormat(manifestDocument);
  const manifest = validated(RunManifest, manifestDocument);

  const locate: RunFiles['locate'] = async (pointer, document, field) => {
    try {
      const file = pathInRun(path.resolve(folder), pointer);
      if (!isFile(file)) throw new Error(`the run has no file ${quoted(pointer)}`);
      if (isInside(realFolder, realpathSync.native(file))) return file;
      throw new Error(`${quoted(pointer)} is a link to outside the run folder`);
    } catch (error) {
      throw fieldError(document, field, messageOf(error));
    }
  };
  return { manifest, stepsFile: await locate(manifest.steps_path, manifestDocument, ['steps_path']), locate };
}

/** Reading a named pipe or a device might never end. */
function isFile(file: string): boolean {
  return existsSync(file) && statSync(file).isFile();
}
