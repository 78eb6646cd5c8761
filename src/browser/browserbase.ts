import { randomUUID } from 'node:crypto';
import type { BrowserContext } from 'playwright';
import { BrowserDeltaError, InputError, messageOf } from '../../model/errors.js';
import type { Size } from '../../model/geometry.js';
import { Endpoint } from '../../sources/cdp/endpoint.js';
import { connect } from './connect.js';
import type { FenceRules } from './fence/index.js';
import { localFiles } from './local-files.js';
import type { BrowserRuntime } from './runtime.js';

const RELEASE_MS = 10_000;
/** Our clock starts when the reply comes, a little after the session's own. */
const EXPIRY_SLACK_MS = 10_000;

interface Lease {
  /** A credential. */
  connectUrl: string;
  whyLost?(): string | undefined;
  end(): Promise<void>;
}

/** A browser at Browserbase: the one at BROWSERBASE_CONNECT_URL, or else a new session that is released afterwards. */
export async function browserbase(viewport: Size, rules?: FenceRules): Promise<BrowserRuntime> {
  const { BROWSERBASE_CONNECT_URL: connectUrl } = process.env;
  const lease: Lease = connectUrl ? { connectUrl, end: async () => {} } : await createSession(viewport);
  try {
    const runtime = await connect(new Endpoint(lease.connectUrl), viewport);
    const release = (): Promise<void> => runtime.release().finally(lease.end);
    const context = runtime.page.context();
    // A session that cannot download is still of use.
    await allowDownloads(context).catch((error: unknown) =>
      process.emitWarning(`Browserbase will not keep downloads: ${messageOf(error)}`),
    );
    return { ...runtime, mode: 'browserbase', reach: localFiles(context, rules), whyLost: lease.whyLost, release };
  } catch (error) {
    await lease.end();
    throw error;
  }
}

/** Browserbase keeps only what is saved under this path. The setting lasts as long as the CDP session that made it. */
async function allowDownloads(context: BrowserContext): Promise<void> {
  const session = await context.browser()?.newBrowserCDPSession();
  await session?.send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: 'downloads',
    eventsEnabled: true,
  });
}

/** It takes no abort signal: a request that was cut off could leave a session that nobody knows of. */
async function createSession(viewport: Size): Promise<Lease> {
  const apiKey = process.env.BROWSERBASE_API_KEY?.trim();
  const projectId = process.env.BROWSERBASE_PROJECT_ID?.trim() || undefined;
  if (!apiKey) throw new InputError('Browserbase needs BROWSERBASE_API_KEY or BROWSERBASE_CONNECT_URL');
  const { Browserbase } = await import('@browserbasehq/sdk');
  const { sessions } = new Browserbase({ apiKey });
  const lease = randomUUID();
  const release = (id: string): Promise<unknown> =>
    sessions
      .update(id, { projectId, status: 'REQUEST_RELEASE' }, { timeout: RELEASE_MS })
      .catch(warnOf(`Browserbase did not release session ${id}`));
  // The SDK repeats a create that failed or timed out, though each attempt may have made a session.
  const releaseStrays = (keptId?: string): Promise<unknown> =>
    sessions
      .list({ q: `user_metadata['lease']:'${lease}'` }, { timeout: RELEASE_MS, maxRetries: 0 })
      .then((made) => made.filter(({ id, userMetadata }) => id !== keptId && userMetadata?.lease === lease))
      .then((strays) => Promise.all(strays.map(({ id }) => release(id))))
      .catch(warnOf('Browserbase could not be asked for sessions that a failed attempt left'));
  const { id, connectUrl, createdAt, expiresAt } = await sessions
    .create({ projectId, browserSettings: { viewport }, userMetadata: { client: 'browserdelta', lease } })
    .catch(async (error: unknown) => {
      await releaseStrays();
      throw new BrowserDeltaError(`Browserbase gave no session: ${reasonOf(error)}`);
    });
  const straysReleased = releaseStrays(id);
  const lifetimeMs = Date.parse(expiresAt) - Date.parse(createdAt);
  const expiry = Date.now() + lifetimeMs - EXPIRY_SLACK_MS;
  const timedOut = `Browserbase ended the session at its timeout of ${Math.round(lifetimeMs / 1000)} s; raise that in the project's settings`;
  return {
    connectUrl,
    whyLost: () => (Date.now() >= expiry ? timedOut : undefined),
    end: async () => void (await Promise.all([release(id), straysReleased])),
  };
}

/** No error, since a session also ends with its connection, or at its timeout. */
const warnOf =
  (what: string) =>
  (error: unknown): undefined =>
    void process.emitWarning(`${what}: ${reasonOf(error)}`);

/** In our own words, since a reply or a library's message may repeat the key. */
function reasonOf(error: unknown): string {
  const { status } = error as { status?: number };
  if (status === undefined) return 'its API could not be reached';
  if (status === 401 || status === 403) return `HTTP ${status}; check BROWSERBASE_API_KEY and BROWSERBASE_PROJECT_ID`;
  if (status === 402) return "HTTP 402; the plan's browser minutes are used up";
  if (status === 429) return "HTTP 429; the plan's limit on sessions is reached, so end one or try again in a minute";
  return `HTTP ${status}`;
}
