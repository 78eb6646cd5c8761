// Preloaded into a process, it makes the first try at each rename fail, as a virus scanner does on Windows.
import fs from 'node:fs';
import { promisify } from 'node:util';

const { rename } = fs;
const tried = new Set();

fs.rename = (from, to, done) => {
  if (tried.has(from)) return rename(from, to, done);
  tried.add(from);
  done(Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM', syscall: 'rename' }));
};
fs.promises.rename = promisify(fs.rename);
