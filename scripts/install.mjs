// Installs the dependencies, unless the ones in the lock file are there already. It needs nothing but Node.
import fs from 'node:fs';
import path from 'node:path';
import { fail, root, succeeds } from './run.mjs';

const read = (...parts) => JSON.parse(fs.readFileSync(path.join(root, ...parts), 'utf8'));

function isInstalled([folder, { version, optional }]) {
  if (folder === '' || optional) return true;
  return fs.existsSync(path.join(root, folder, 'package.json')) && read(folder, 'package.json').version === version;
}

// `npm ci` would empty a node_modules that is shared with another checkout.
const isShared = fs.lstatSync(path.join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink();

if (!isShared && !Object.entries(read('package-lock.json').packages).every(isInstalled)) {
  // No dependency needs its install script, and our own `prepare` would build twice.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (!succeeds('npm', args, { shell: process.platform === 'win32' })) fail('The dependencies could not be installed.');
}
