// Preloaded into a process, it makes the disk below runs/ fill up after DISK_BYTES, part of the way through a write.
import fs from 'node:fs/promises';
import path from 'node:path';

let free = Number(process.env.DISK_BYTES);

function limited(write, isOnDisk) {
  return async function (...args) {
    const at = isOnDisk ? 1 : 0;
    if (isOnDisk && !isOnDisk(args[0])) return write.apply(this, args);
    const bytes = Buffer.from(args[at]);
    const fitting = bytes.subarray(0, free);
    free -= fitting.length;
    await write.apply(this, args.with(at, fitting));
    if (fitting.length === bytes.length) return;
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
  };
}

const inRuns = (file) => path.resolve(String(file)).startsWith(path.resolve('runs'));
const { open } = fs;
fs.writeFile = limited(fs.writeFile, inRuns);
fs.appendFile = limited(fs.appendFile, inRuns);
fs.open = async (file, ...others) => {
  const handle = await open(file, ...others);
  return inRuns(file) ? Object.assign(handle, { appendFile: limited(handle.appendFile) }) : handle;
};
