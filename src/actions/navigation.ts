import { defer, firstValueFrom, retry, throwError, timeout, timer } from 'rxjs';
import type { Action } from '../../model/action.js';
import { messageOf } from '../../model/errors.js';
import { quoted } from '../../model/text.js';
import { abortable, ignoreFailure, unlessAborted, within } from '../../sources/live/deadline.js';
import { ActionFailure, pageOf, type Stage } from './stage.js';

/** How long a server may take to begin its answer. */
const RESPONSE_MS = 30_000;
const NEW_TAB_MS = 10_000;
const BETWEEN_PAGES = { tries: 100, everyMs: 20 };

/** While one document is being swapped for the next, the browser refuses commands about the page. */
export function isBetweenPages(error: unknown): boolean {
  return messageOf(error).includes('Not attached to an active page');
}

function onActivePage<T>(command: () => Promise<T>): Promise<T> {
  const delay = (error: unknown) => (isBetweenPages(error) ? timer(BETWEEN_PAGES.everyMs) : throwError(() => error));
  return firstValueFrom(defer(command).pipe(retry({ count: BETWEEN_PAGES.tries, delay })));
}

export function addressOf(stage: Stage, url: string): string {
  const address = URL.canParse(url)
    ? url
    : /^[/.?#]/.test(url) && URL.canParse(url, stage.tab.url)
      ? new URL(url, stage.tab.url).href
      : undefined;
  if (address === undefined)
    throw new ActionFailure(`${quoted(url, 200)} is not a URL: it needs its scheme, such as https://`);
  if (address.startsWith('javascript:')) throw new ActionFailure('goto does not run javascript: URLs');
  return address;
}

export async function goto(stage: Stage, url: string): Promise<void> {
  const address = addressOf(stage, url);
  await revive(stage);
  const { session } = stage.tab.cdp;
  const navigated = session.send('Page.navigate', { url: await stage.reach(address) });
  const reply = await within(RESPONSE_MS, abortable(stage.signal, navigated).catch(unlessAborted(stage.signal)));
  if (!reply) session.send('Page.stopLoading').catch(ignoreFailure);
  if (reply?.isDownload) return;
  const reason = reply ? reply.errorText : `no answer in ${RESPONSE_MS / 1000} s`;
  // An error page from the server is still a page, and its status is reported as a failed request.
  if (reason && reason !== 'net::ERR_HTTP_RESPONSE_CODE_FAILURE')
    throw new ActionFailure(`cannot open ${quoted(address, 200)}: ${reason}`);
}

export async function travel(stage: Stage, by: 1 | -1): Promise<void> {
  const { session } = stage.tab.cdp;
  const { currentIndex, entries } = await onActivePage(() => session.send('Page.getNavigationHistory'));
  const entry = entries[currentIndex + by];
  // Every tab starts on a blank page, which nobody has visited.
  if (!entry || (entry === entries[0] && entry.url === 'about:blank'))
    throw new ActionFailure(`there is no page to go ${by < 0 ? 'back' : 'forward'} to`);
  await onActivePage(() => session.send('Page.navigateToHistoryEntry', { entryId: entry.id }));
}

export async function reload(stage: Stage): Promise<void> {
  if (stage.tab.crashed) return goto(stage, stage.tab.url);
  await revive(stage);
  await onActivePage(() => stage.tab.cdp.session.send('Page.reload', {}));
}

/** Readies a tab for leaving its page. A stuck script would never let go, and Playwright gives up on a crashed tab. */
async function revive(stage: Stage): Promise<void> {
  const { tab } = stage;
  if (tab.stuck) await within(NEW_TAB_MS, tab.cdp.session.send('Runtime.terminateExecution'));
  if (!tab.crashed) return;
  await newTab(stage, { type: 'new_tab' });
  await pageOf(tab).close();
}

export async function newTab(stage: Stage, { url }: Action): Promise<void> {
  const attached = firstValueFrom(stage.source.attached$.pipe(timeout(NEW_TAB_MS)));
  await Promise.all([stage.context.newPage(), attached]);
  if (url != null) await goto(stage, url);
}

export async function switchTab(stage: Stage, { tab: id }: Action): Promise<void> {
  const tab = tabNumbered(stage, id as number);
  await pageOf(tab).bringToFront();
  stage.source.activate(tab);
}

export async function closeTab(stage: Stage, { tab: id }: Action): Promise<void> {
  const tab = id == null ? stage.tab : tabNumbered(stage, id);
  if (stage.source.tabs.length === 1) throw new ActionFailure('the last tab cannot be closed');
  await pageOf(tab).close();
}

export async function answerDialog(stage: Stage, { accept, text }: Action): Promise<void> {
  const { dialog, cdp } = stage.tab;
  if (!dialog) throw new ActionFailure('no dialog is open');
  await cdp.session.send('Page.handleJavaScriptDialog', {
    accept: accept ?? true,
    promptText: text ?? dialog.default_text,
  });
}

function tabNumbered({ source: { tabs } }: Stage, id: number): Stage['tab'] {
  const tab = tabs.find((it) => it.id === id);
  if (!tab) throw new ActionFailure(`there is no tab ${id}; the tabs are ${tabs.map((it) => it.id).join(', ')}`);
  return tab;
}
