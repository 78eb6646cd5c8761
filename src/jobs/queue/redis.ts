import type * as BullMq from 'bullmq';
import type { Redis } from 'ioredis';
import { BrowserDeltaError, messageOf } from '../../../model/errors.js';

export const QUEUE_NAME = 'browserdelta';

const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 1000;

export interface Connection {
  bullmq: typeof BullMq;
  redis: Redis;
  /** The server's address, without the password that its URL may hold. */
  host: string;
}

/** Fails if the server cannot be used now. Once connected, it reconnects for as long as it takes. */
export async function connect(url: string): Promise<Connection> {
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((cause: unknown) => {
    const advice = '--queue needs two optional packages: npm install bullmq ioredis';
    throw new BrowserDeltaError(advice, { cause });
  });
  const { host } = new URL(url);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      // The listener stays: ioredis prints the errors that nothing listens for.
      redis.on('error', reject);
      timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error('no answer'));
      redis.connect().then(resolve, reject);
    });
  } catch (cause) {
    redis.disconnect();
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new BrowserDeltaError(`cannot use Redis at ${host}: ${reason}`, { cause });
  } finally {
    clearTimeout(timer);
  }
  return { bullmq, redis, host };
}
