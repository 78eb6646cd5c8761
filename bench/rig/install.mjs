import fs from 'node:fs';
import { succeeds } from '../../scripts/run.mjs';
import { inProject } from './places.mjs';

const manifestIn = (...folder) => JSON.parse(fs.readFileSync(inProject(...folder, 'package.json'), 'utf8'));

/** The exact versions that a folder's package.json asks for. */
export const pinnedIn = (folder) => manifestIn(folder).dependencies;

/** Installs a folder's own dependencies, unless they are there already. */
export function install(folder) {
  const isThere = ([name, version]) =>
    fs.existsSync(inProject(folder, 'node_modules', name)) &&
    manifestIn(folder, 'node_modules', name).version === version;
  if (Object.entries(pinnedIn(folder)).every(isThere)) return;
  const flags = ['--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!succeeds('npm', ['install', '--prefix', folder, ...flags])) throw new Error(`${folder} could not be installed`);
}
