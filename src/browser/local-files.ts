import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BrowserContext, Route } from 'playwright';
import { isInside } from '../../model/run-paths.js';
import { ignoreFailure } from '../../sources/browser/deadline.js';
import type { FenceRules } from './fence/index.js';

/** Reserved, so that a request which slipped past us would reach nobody. */
const DOMAIN = 'files.invalid';

/**
 * Lets a remote browser open local pages, by answering its requests over CDP. Returns what to open in place of a URL.
 * Only the folder of a page that was opened is served, without hidden files, and under a name that cannot be guessed.
 */
export function localFiles(context: BrowserContext, rules?: FenceRules): (url: string) => Promise<string> {
  const origins = new Map<string, string>();
  let startFolder: string | undefined;
  return async (address) => {
    const url = new URL(address);
    if (url.protocol !== 'file:') return address;
    const { dir: folder, base } = path.parse(fileURLToPath(url));
    if (rules?.isStartPage(address)) startFolder = folder;
    let origin = origins.get(folder);
    if (origin === undefined) {
      origin = `http://${randomUUID().slice(-12)}.${DOMAIN}`;
      origins.set(folder, origin);
      await context.route(`${origin}/**`, (route) =>
        // A file that cannot be read would otherwise be left loading for ever.
        serve(route, folder, folder === startFolder, rules).catch(() => route.abort().catch(ignoreFailure)),
      );
    }
    return `${origin}/${encodeURIComponent(base)}${url.search}${url.hash}`;
  };
}

async function serve(route: Route, folder: string, hasStartPage: boolean, rules?: FenceRules): Promise<void> {
  const file = await fileFor(route.request().url(), folder).catch(ignoreFailure);
  const isPartOfStartPage = hasStartPage && !route.request().isNavigationRequest();
  const refusal = file && !isPartOfStartPage && rules?.refusalOfUrl(pathToFileURL(file).href);
  const failure = refusal ? { status: 403, body: refusal } : { status: 404, body: 'no such file' };
  await route.fulfill(file && !refusal ? { path: file } : { ...failure, contentType: 'text/plain' });
}

async function fileFor(url: string, folder: string): Promise<string | undefined> {
  const root = await fs.realpath(folder);
  const file = await fs.realpath(path.join(root, decodeURIComponent(new URL(url).pathname)));
  const isHidden = path
    .relative(root, file)
    .split(path.sep)
    .some((name) => name.startsWith('.'));
  return isInside(root, file) && !isHidden && (await fs.stat(file)).isFile() ? file : undefined;
}
