// Runs in a hidden, empty page of a browser that is far away. It takes a tab's pictures there, and sends what changed.
import { changedRuns, Png } from './picture.js';
import type { Command, Picture, RelayApi, RelayBindings, RelayedFrame, Turns } from './protocol.js';

/** Screenshots may overlap, so Node's base is not always the last. */
const MAX_KEPT = 3;
/** In base64. A shorter picture is sent sooner than a delta is made. */
const SMALL_SCREENSHOT = 64_000;
const MAX_FRAME = 16_000;

interface Connection {
  send(message: string): void;
  onmessage?: (message: string) => void;
}

interface ScreencastFrame {
  data: string;
  sessionId: number;
  metadata: { timestamp?: number };
}

interface Evaluated {
  result?: { value?: unknown };
  exceptionDetails?: unknown;
}

interface Cast {
  cast: number;
  base: Png | undefined;
  compares: boolean;
  last?: ImageData;
  /** Frames are told in their order. */
  told: Promise<unknown>;
}

export function install({ cdp, frames }: RelayBindings): void {
  if (!Uint8Array.fromBase64) throw new Error('the relay needs Chromium 140');
  const world = globalThis as Record<string, unknown>;
  const tell = world[frames] as (payload: string) => void;
  world.relay = new Relay(world[cdp] as Connection, (frame) => tell(JSON.stringify(frame)));
}

class Relay implements RelayApi {
  readonly #replies = new Map<number, (reply: { result?: unknown; error?: { message: string } }) => void>();
  readonly #sessions = new Map<string, Promise<string>>();
  readonly #kept = new Map<number | null, Png>();
  /** By session. */
  readonly #casts = new Map<string, Cast>();
  #calls = 0;

  constructor(
    private readonly connection: Connection,
    private readonly tell: (frame: RelayedFrame) => void,
  ) {
    connection.onmessage = (text) => {
      const { id, method, params, sessionId, ...reply } = JSON.parse(text);
      this.#replies.get(id)?.(reply);
      this.#replies.delete(id);
      if (method === 'Page.screencastFrame') this.#onFrame(sessionId, params);
      if (method === 'Target.detachedFromTarget') this.#casts.delete(params.sessionId);
    };
  }

  async forward(tab: string, method: string, params?: object): Promise<void> {
    const session = await this.#sessionWith(tab);
    if (method === 'Page.stopScreencast') this.#casts.delete(session);
    await this.#send(method, params, session);
  }

  async inTurn(tab: string, rounds: Command[][]): Promise<Turns> {
    const session = await this.#sessionWith(tab);
    for (const [done, round] of rounds.entries()) {
      for (const { method, params } of round) {
        const reply = await this.#send<Evaluated>(method, params, session).catch(() => undefined);
        if (!reply || reply.exceptionDetails) return { done, stop: {} };
        if (reply.result?.value !== undefined) return { done, stop: { value: reply.result.value } };
      }
    }
    return { done: rounds.length };
  }

  async screenshot(tab: string, serial: number, base: number | null): Promise<Picture> {
    const old = this.#kept.get(base);
    const params = { format: 'png', optimizeForSpeed: true };
    const { data } = await this.#send<{ data: string }>('Page.captureScreenshot', params, await this.#sessionWith(tab));
    const png = old?.base64 === data ? old : new Png(data);
    this.#kept.set(serial, png);
    for (const key of [...this.#kept.keys()].slice(0, -MAX_KEPT)) this.#kept.delete(key);
    return data.length < SMALL_SCREENSHOT ? { png: data } : png.toldBy(old);
  }

  async startCast(tab: string, cast: number, base: number | null, compares: boolean): Promise<void> {
    const session = await this.#sessionWith(tab);
    this.#casts.set(session, { cast, base: this.#kept.get(base), compares, told: Promise.resolve() });
    await this.#send('Page.startScreencast', { format: 'png', sendLastFrame: true }, session);
  }

  #onFrame(session: string, { data, sessionId, metadata: { timestamp } }: ScreencastFrame): void {
    const cast = this.#casts.get(session);
    if (!cast) return;
    cast.told = cast.told.then(async () => {
      // A step's screenshot must not wait behind the frames of a screencast that has ended.
      if (this.#casts.get(session) !== cast) return;
      const content = await contentOf(new Png(data), cast).catch(() => ({}));
      this.tell({ cast: cast.cast, sessionId, timestamp, size: data.length, ...content });
    });
  }

  #sessionWith(targetId: string): Promise<string> {
    const session =
      this.#sessions.get(targetId) ??
      this.#send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true }).then(
        ({ sessionId }) => sessionId,
      );
    this.#sessions.set(targetId, session);
    return session;
  }

  #send<Result>(method: string, params?: object, sessionId?: string): Promise<Result> {
    return new Promise((resolve, reject) => {
      const id = ++this.#calls;
      this.#replies.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result as Result),
      );
      this.connection.send(JSON.stringify({ id, method, params, sessionId }));
    });
  }
}

async function contentOf(png: Png, cast: Cast): Promise<Pick<RelayedFrame, 'picture' | 'changed'>> {
  const told = await png.toldBy(cast.base);
  const picture = ('png' in told ? told.png : told.delta).length <= MAX_FRAME ? told : undefined;
  if (!cast.compares) return { picture };
  const [old, now] = [cast.last, await png.pixels()];
  const { width, height } = now;
  cast.last = now;
  if (old?.width !== width || old.height !== height) return { picture };
  return { picture, changed: { width, height, runs: await changedRuns(old, now) } };
}
