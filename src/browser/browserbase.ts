import { BrowserDeltaError, InputError } from '../../model/errors.js';
import type { Size } from '../../model/geometry.js';
import { Endpoint } from '../../sources/cdp/endpoint.js';
import { connect } from './connect.js';
import { localFiles } from './local-files.js';
import type { BrowserRuntime } from './runtime.js';

const RELEASE_MS = 10_000;

interface Lease {
  /** A credential. */
  connectUrl: string;
  end(): Promise<void>;
}

/** A browser at Browserbase: the one at BROWSERBASE_CONNECT_URL, or else a new session that is released afterwards. */
export async function browserbase(viewport: Size): Promise<BrowserRuntime> {
  const { BROWSERBASE_CONNECT_URL: connectUrl } = process.env;
  const lease: Lease = connectUrl ? { connectUrl, end: async () => {} } : await createSession(viewport);
  try {
    const runtime = await connect(new Endpoint(lease.connectUrl), viewport);
    const release = (): Promise<void> => runtime.release().finally(lease.end);
    return { ...runtime, mode: 'browserbase', reach: localFiles(runtime.page.context()), release };
  } catch (error) {
    await lease.end();
    throw error;
  }
}

/** It takes no abort signal: a request that was cut off could leave a session that nobody knows of. */
async function createSession(viewport: Size): Promise<Lease> {
  const apiKey = process.env.BROWSERBASE_API_KEY?.trim();
  const projectId = process.env.BROWSERBASE_PROJECT_ID?.trim() || undefined;
  if (!apiKey) throw new InputError('Browserbase needs BROWSERBASE_API_KEY or BROWSERBASE_CONNECT_URL');
  const { Browserbase } = await import('@browserbasehq/sdk');
  const { sessions } = new Browserbase({ apiKey });
  const { id, connectUrl } = await sessions
    .create({ projectId, browserSettings: { viewport }, userMetadata: { client: 'browserdelta' } })
    .catch((error: unknown) => {
      throw new BrowserDeltaError(`Browserbase gave no session: ${reasonOf(error)}`);
    });
  const end = async (): Promise<void> => {
    // Without keepAlive a session ends with its connection too, so a failure here leaves nothing running.
    await sessions.update(id, { projectId, status: 'REQUEST_RELEASE' }, { timeout: RELEASE_MS }).catch(() => {});
  };
  return { connectUrl, end };
}

/** In our own words, since a reply or a library's message may repeat the key. */
function reasonOf(error: unknown): string {
  const { status } = error as { status?: number };
  if (status === undefined) return 'its API could not be reached';
  if (status === 401 || status === 403) return `HTTP ${status}; check BROWSERBASE_API_KEY and BROWSERBASE_PROJECT_ID`;
  if (status === 429) return "HTTP 429; the plan's limit on sessions is reached, so end one or try again in a minute";
  return `HTTP ${status}`;
}
