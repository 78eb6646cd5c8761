import { z } from 'zod';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';

export const CONNECT_MS = 15_000;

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
    const response = await fetch(url, { signal: deadline }).catch((error: Error) => {
      throw this.unreachable(error.cause ?? error);
    });
    const version = Version.safeParse(await response.json().catch(() => undefined));
    if (version.success) return version.data.webSocketDebuggerUrl;
    throw new BrowserDeltaError(`${this.host} is not a browser's debugging port (HTTP ${response.status})`);
  }

  /** The cause is neither quoted nor kept, because libraries put the whole URL in theirs. */
  unreachable(cause: unknown): BrowserDeltaError {
    const words = `${(cause as NodeJS.ErrnoException | undefined)?.code} ${messageOf(cause)}`;
    const status = /(?:response:|> \S+) (\d{3})\b/.exec(words)?.[1];
    const code = /\b(E[A-Z_]{4,}|[A-Z_]*CERT[A-Z_]*)\b/.exec(words)?.[1];
    const other = /time/i.test(words) ? 'no answer' : 'the connection failed';
    const reason = status ? `HTTP ${status}` : (code ?? other);
    const hint = code === 'ECONNREFUSED' ? '; start the browser with --remote-debugging-port' : '';
    return new BrowserDeltaError(`cannot connect to a browser at ${this.host}: ${reason}${hint}`);
  }
}
