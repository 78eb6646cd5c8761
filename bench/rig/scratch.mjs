import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

/** Runs `work` with a temporary folder. */
export async function withScratch(work) {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'bd-bench-'));
  try {
    return await work(folder);
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
