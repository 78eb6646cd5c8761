// Interception sees no WebSocket, preconnect or WebRTC. So the browser gets a proxy of ours, which all of them obey.
import type { LaunchOptions } from 'playwright';
import type { PrepareRequestFunction } from 'proxy-chain';
import { type Observable, Subject } from 'rxjs';
import type { Blocked } from '../../../model/happening.js';
import { isAmong, type Origin } from './origins.js';

type Proxy = NonNullable<LaunchOptions['proxy']>;

const LOOPBACK = '127.0.0.1';

export interface Gate {
  /** What makes a browser use it. */
  settings: { proxy: Proxy; args: string[] };
  /** Only WebSockets: among the rest are the browser's own calls home, and interception tells of a page's requests. */
  blocked$: Observable<Blocked>;
  close(): Promise<void>;
}

/** A proxy on loopback that refuses all but `origins`. Those pass it by, unless they must go through `upstream`. */
export async function openGate(origins: readonly Origin[], upstream: Proxy | undefined): Promise<Gate> {
  const { Server, RequestError } = await import('proxy-chain');
  const blocked$ = new Subject<Blocked>();
  const upstreamProxyUrl = upstream && urlOf(upstream);
  const listen = async (onRefused?: (place: string) => void) => {
    const prepareRequestFunction: PrepareRequestFunction = ({ hostname: host, port, isHttp }) => {
      if (isAmong(origins, { host, port, ...(isHttp && { isSecure: false }) }))
        return isBypassed(host, port, upstream?.bypass) ? {} : { upstreamProxyUrl };
      onRefused?.(`${host}:${port}`);
      throw new RequestError('not an allowed origin', 403);
    };
    const server = new Server({ host: LOOPBACK, port: 0, prepareRequestFunction });
    await server.listen();
    return { url: `http://${LOOPBACK}:${server.port}`, close: () => server.close(true) };
  };
  const [web, sockets] = await Promise.all([
    listen(),
    listen((url) => blocked$.next({ type: 'blocked', what: 'socket', url, reason: 'not an allowed origin' })),
  ]);
  const direct = upstream ? [] : origins;
  const resolved = [LOOPBACK, ...direct.map(({ host }) => host.replace(/[[\]]/g, ''))];
  const args = [
    // These replace what Playwright makes of `proxy`. WebSockets prefer the entry named `socks`, whatever its protocol.
    `--proxy-server=http=${web.url};https=${web.url};socks=${sockets.url}`,
    // Loopback and link-local addresses would pass by default.
    `--proxy-bypass-list=${['<-loopback>', ...direct.flatMap(bypassRules)].join(';')}`,
    // A name that is looked up is a message to whoever serves it.
    `--host-resolver-rules=${['MAP * ~NOTFOUND', ...resolved.map((host) => `EXCLUDE ${host}`)].join(',')}`,
    // Chromium reads the first, and its headless shell the second.
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  ];
  return {
    settings: { proxy: { server: web.url }, args },
    blocked$,
    close: async () => void (await Promise.allSettled([web.close(), sockets.close()])),
  };
}

function bypassRules({ isSecure, host, port }: Origin): string[] {
  return ['http', 'ws'].map((scheme) => `${scheme}${isSecure ? 's' : ''}://${host}:${port}`);
}

function urlOf({ server, username = '', password = '' }: Proxy): string {
  // The browser leaves names to a SOCKS 5 proxy to look up.
  const url = new URL((server.includes('://') ? server : `http://${server}`).replace(/^socks5?:/, 'socks5h:'));
  if (username) [url.username, url.password] = [encodeURIComponent(username), encodeURIComponent(password)];
  return url.href;
}

/** Playwright's list: hosts with or without a port, in which `*` is anything and `.com` is `*.com`. */
function isBypassed(host: string, port: number, list = ''): boolean {
  return list.split(',').some((rule) => {
    const pattern = rule
      .trim()
      .replace(/^\./, '*.')
      .replace(/[^\w*]/g, '\\$&')
      .replaceAll('*', '.*');
    return [host, `${host}:${port}`].some((it) => new RegExp(`^${pattern}$`, 'i').test(it));
  });
}
