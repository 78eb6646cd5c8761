import dns from 'node:dns/promises';
import { z } from 'zod';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';

export const CONNECT_MS = 15_000;

/** From version 136 Chrome ignores the port's flag on its usual profile. */
const HOW_TO_START = 'start the browser with --remote-debugging-port and a --user-data-dir of its own';
const NAME_REFUSED = /Host header is specified and is not an IP address or localhost/;

const Version = z.object({ webSocketDebuggerUrl: z.url({ protocol: /^wss?$/ }) });

/** Where a browser listens for CDP. Its URL may hold a credential, so messages name only the host. */
export class Endpoint {
  readonly #url: URL;

  /** Takes a port on this machine, `host:port`, or an http, https, ws or wss URL. */
  constructor(address: string | number) {
    const text = String(address).trim();
    const url = /^\d+$/.test(text) ? `http://127.0.0.1:${text}` : /^[\w.-]+:\d+$/.test(text) ? `http://${text}` : text;
    if (!/^(http|ws)s?:\/\//i.test(url) || !URL.canParse(url))
      throw new InputError('a CDP address must be a port, or an http, https, ws or wss URL');
    this.#url = new URL(url);
  }

  get host(): string {
    return this.#url.host;
  }

  /** The browser's own socket. It is looked up anew each time, since a browser that restarts has another. */
  async socketUrl(signal?: AbortSignal): Promise<string> {
    if (this.#url.protocol.startsWith('ws')) return this.#url.href;
    const url = new URL(this.#url);
    url.pathname = url.pathname.replace(/(\/json\/version)?\/?$/, '/json/version');
    const deadline = AbortSignal.any([AbortSignal.timeout(CONNECT_MS), ...(signal ? [signal] : [])]);
    const ask = (): Promise<{ status: number; body: string }> =>
      fetch(url, { signal: deadline })
        .then(async (response) => ({ status: response.status, body: await response.text() }))
        .catch((error: Error) => {
          throw this.unreachable(error.cause ?? error);
        });
    let reply = await ask();
    // Chromium answers to no name but localhost, so Docker's `chrome:9222` has to be asked by its address.
    if (url.protocol === 'http:' && NAME_REFUSED.test(reply.body)) {
      url.hostname = await this.#ipAddress();
      reply = await ask();
    }
    const { status, body } = reply;
    // The switch in chrome://inspect serves nothing but this socket.
    if (url.protocol === 'http:' && status === 404 && body === '') return `ws://${url.host}/devtools/browser`;
    const version = Version.safeParse(await new Response(body).json().catch(() => undefined));
    if (version.success) return version.data.webSocketDebuggerUrl;
    if (NAME_REFUSED.test(body))
      throw new BrowserDeltaError(
        `the browser at ${this.host} answers only if the Host header is an IP address or localhost`,
      );
    throw new BrowserDeltaError(`${this.host} is not a browser's debugging port (HTTP ${status})`);
  }

  /** As a URL spells it. IPv4 comes first, since that is what Chromium listens on. */
  async #ipAddress(): Promise<string> {
    const found = await dns.lookup(this.#url.hostname, { all: true }).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    return found.find(({ family }) => family === 4)?.address ?? `[${found[0]?.address}]`;
  }

  /** The cause is neither quoted nor kept, because libraries put the whole URL in theirs. */
  unreachable(cause: unknown): BrowserDeltaError {
    const words = `${(cause as NodeJS.ErrnoException | undefined)?.code} ${messageOf(cause)}`;
    const status = /(?:response:|> \S+) (\d{3})\b/.exec(words)?.[1];
    const code = /\b(E[A-Z_]{4,}|[A-Z_]*CERT[A-Z_]*)\b/.exec(words)?.[1];
    const other = /time/i.test(words) ? 'no answer' : 'the connection failed';
    const reason = status ? `HTTP ${status}` : (code ?? other);
    const hint = code === 'ECONNREFUSED' ? `; ${HOW_TO_START}` : '';
    return new BrowserDeltaError(`cannot connect to a browser at ${this.host}: ${reason}${hint}`);
  }
}
