import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { BrowserDeltaError } from '../../model/errors.js';

/** Polling, because change events do not cross network and container mounts. */
const POLL_MS = 100;
const CHUNK_BYTES = 64 * 1024;

/** A file's bytes, and then whatever is appended to it. It ends only by failing: when aborted, or if the file is replaced. */
export async function* growingFile(file: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const handle = await fs.open(file);
  try {
    const { ino } = await handle.stat();
    for (let position = 0; ; ) {
      signal.throwIfAborted();
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, position);
      position += bytesRead;
      if (bytesRead > 0) {
        yield buffer.subarray(0, bytesRead);
        continue;
      }
      const now = await fs.stat(file).catch(() => undefined);
      if (now?.ino !== ino || now.size < position) throw new BrowserDeltaError(`${file} has been removed or replaced`);
      await sleep(POLL_MS, undefined, { signal });
    }
  } finally {
    await handle.close();
  }
}
