// The least that any tool which waits for an action's result must do. It knows of no timer, and reads nothing.
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_WAIT_MS = 5000;
const POLL_MS = 2;
/** The load covers the rest, but for a worker's script, whose answer the page does not hear of. */
const AWAITED = new Set(['document', 'fetch', 'xhr']);

const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Gives a function that does an action, and waits until its requests are answered and the page is loaded and painted. */
export function bareClient(page) {
  const open = new Set();
  page.on('request', (request) => AWAITED.has(request.resourceType()) && open.add(request));
  page.on('response', (response) => open.delete(response.request()));
  page.on('requestfailed', (request) => open.delete(request));
  page.on('domcontentloaded', () => open.clear());
  return async (act) => {
    open.clear();
    await act();
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      if (open.size > 0) continue;
      await page.waitForLoadState();
      // It fails if another page has come meanwhile.
      const isPainted = await page.evaluate(painted).then(
        () => true,
        () => false,
      );
      if (isPainted && open.size === 0) return;
    }
    throw new Error(`no answer from ${[...open].map((request) => request.url())}`);
  };
}
