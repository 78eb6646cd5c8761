import dgram from 'node:dgram';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

/** A server on loopback that counts every connection and datagram, whether or not a request follows. */
export async function startOutside() {
  const seen: string[] = [];
  const server = http.createServer((request, response) => {
    seen.push(request.url!);
    response
      .writeHead(200, { 'content-type': 'text/html', 'access-control-allow-origin': '*' })
      .end('<h1>Outside</h1>');
  });
  server.on('connection', () => seen.push('connection'));
  const udp = dgram.createSocket('udp4').on('message', () => seen.push('datagram'));
  await Promise.all([once(server.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')]);
  const host = `127.0.0.1:${(server.address() as any).port}`;
  return {
    ...{ seen, host, origin: `http://${host}`, udpHost: `127.0.0.1:${udp.address().port}` },
    close() {
      server.closeAllConnections();
      server.close();
      udp.close();
    },
  };
}

/** An HTTP proxy that wants a login, and forwards only to these hosts. `asked` has every address that it was given. */
export async function startProxy(login: string, hosts: string[]) {
  const { Server, RequestError } = await import('proxy-chain');
  const asked: string[] = [];
  const server = new Server({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ request, hostname, port, username, password }) {
      asked.push(request.url!);
      if (!hosts.includes(`${hostname}:${port}`)) throw new RequestError('not a server of this test', 403);
      return { requestAuthentication: `${username}:${password}` !== login };
    },
  });
  await server.listen();
  return { asked, host: `127.0.0.1:${server.port}`, close: () => server.close(true) };
}

/** A SOCKS 5 proxy that takes every name for this one port on loopback. */
export async function startSocksProxy(port: number) {
  const asked: string[] = [];
  const server = net.createServer(async (socket) => {
    socket.on('error', () => {});
    const next = () => new Promise<Buffer>((resolve) => socket.once('data', resolve));
    await next();
    socket.write(Buffer.from([5, 0]));
    const request = await next();
    asked.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`);
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    socket.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { asked, host: `127.0.0.1:${(server.address() as any).port}`, close: () => void server.close() };
}
