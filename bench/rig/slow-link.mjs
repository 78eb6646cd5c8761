// A browser that is far away: a TCP proxy on loopback that delays each direction, and bounds its rate.
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const LINK = { oneWayMs: 40, megabits: 20 };

/** Resolves to the proxy's `port` and `url`, the `bytes()` that have crossed it both ways, and `close`. */
export async function slowLink(port, { oneWayMs, megabits } = LINK) {
  let bytes = 0;
  const sockets = new Set();
  const direction = () => {
    let freeAt = 0;
    return (from, to) => {
      let delivered = Promise.resolve();
      const carry = (size, deliver) => {
        bytes += size;
        freeAt = Math.max(freeAt, performance.now()) + (8 * size) / (1000 * megabits);
        const due = freeAt + oneWayMs;
        delivered = delivered.then(() => due > performance.now() && sleep(due - performance.now())).then(deliver);
      };
      sockets.add(from.setNoDelay());
      from.on('data', (chunk) => carry(chunk.length, () => void to.write(chunk)));
      from.on('close', () => carry(0, () => void to.end()));
      from.on('error', () => to.destroy());
    };
  };
  const [up, down] = [direction(), direction()];
  const server = net.createServer((client) => {
    const browser = net.connect(port, '127.0.0.1');
    up(client, browser);
    down(browser, client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    url: `http://127.0.0.1:${server.address().port}`,
    bytes: () => bytes,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
