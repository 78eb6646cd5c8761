import { isIP } from 'node:net';
import type * as BullMq from 'bullmq';
import type { Cluster, Redis } from 'ioredis';
import { BrowserDeltaError, messageOf } from '../../../model/errors.js';

export const QUEUE_NAME = 'browserdelta';

const CONNECT_TIMEOUT_MS = 10_000;
const RECONNECT_MS = 1000;
const PREFIX = 'bull';

export interface Connection {
  bullmq: typeof BullMq;
  redis: Redis | Cluster;
  /** What the queue's keys start with. */
  prefix: string;
  /** The server's address, without the password that its URL may hold. */
  host: string;
}

/** Fails if the server cannot be used now. Once connected, it reconnects for as long as it takes. */
export async function connect(url: string): Promise<Connection> {
  const [bullmq, { Cluster, Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(
    (cause: unknown) => {
      const advice = '--queue needs two optional packages: npm install bullmq ioredis';
      throw new BrowserDeltaError(advice, { cause });
    },
  );
  const { host, hostname, protocol } = new URL(url);
  // Hosted servers route by the name in the TLS handshake, which ioredis does not send by itself.
  const hasName = !isIP(hostname.replace(/^\[|\]$/g, ''));
  const tls = protocol === 'rediss:' ? { tls: hasName ? { servername: hostname } : {} } : {};
  const patient = { ...tls, maxRetriesPerRequest: null };
  const redis = new Redis(url, { ...patient, lazyConnect: true, retryStrategy: () => RECONNECT_MS });
  const { isSharded, isCluster } = await opened(redis, host, () => layoutOf(redis));
  // A script may touch only one slot, and keys with the same {tag} share one.
  const prefix = isSharded ? `{${PREFIX}}` : PREFIX;
  if (!isCluster) return { bullmq, redis, prefix, host };

  redis.disconnect();
  const { username, password, port } = redis.options;
  const cluster = new Cluster([{ host: redis.options.host, port }], {
    lazyConnect: true,
    clusterRetryStrategy: () => RECONNECT_MS,
    redisOptions: { ...patient, username, password },
  });
  await opened(cluster, host, async () => {});
  return { bullmq, redis: cluster, prefix, host };
}

/** A server may be sharded behind a proxy, and then need no cluster client. */
async function layoutOf(redis: Redis): Promise<{ isSharded: boolean; isCluster: boolean }> {
  const [info, refusal] = await Promise.all([
    redis.info(),
    // These two keys are in different slots.
    redis.exists(`${PREFIX}:${QUEUE_NAME}:wait`, `${PREFIX}:${QUEUE_NAME}:meta`).then(() => '', messageOf),
  ]);
  const isCluster = /^cluster_enabled:1/m.test(info);
  return { isCluster, isSharded: isCluster || refusal.includes('CROSSSLOT') };
}

/** Connects and asks a first question, within one deadline. */
async function opened<Answer>(client: Redis | Cluster, host: string, ask: () => Promise<Answer>): Promise<Answer> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      // The listener stays: ioredis prints the errors that nothing listens for.
      client.on('error', reject);
      timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error('no answer'));
      client.connect().then(ask).then(resolve, reject);
    });
  } catch (cause) {
    client.disconnect();
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new BrowserDeltaError(`cannot use Redis at ${host}: ${reason}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}
