import { setTimeout as sleep } from 'node:timers/promises';
import { filter, firstValueFrom, of, timeout } from 'rxjs';
import type { Action } from '../../model/action.js';
import { refIn } from '../../model/ref.js';
import { patternOfWords, shows } from '../../model/shown-words.js';
import type { PageState } from '../../model/state.js';
import { quoted } from '../../model/text.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { abortable, atMost } from '../../sources/browser/deadline.js';
import { type ActionContext, ActionFailure } from './context.js';
import { isSplash, isVisiblyLoading, isWorking, readAnew, showsLittle } from './loading.js';
import { NextChange } from './next-change.js';
import { candidatesFor } from './targets.js';

const DEFAULT_WAIT_MS = 1000;
/** How much longer a wait with no time lasts while an answer is arriving. */
const MAX_ANSWER_MS = 30_000;
const DEFAULT_TIMEOUT_MS = 10_000;
/** How long a wait with no time of its own, and an action's target, are given while the page is working. */
const MAX_LOADING_MS = 45_000;
const MAX_TARGET_MS = 40_000;
const MAX_UPDATE_MS = 5000;
const MAX_PAUSE_MS = 4000;
const MAX_FINISHING_MS = 3000;
/** How long one request or spinner is believed. */
const PATIENCE_MS = { target: 12_000, wait: 30_000 };
const MAX_PLAIN_SLEEP_MS = 5000;
/** The page is checked after each patch, but no oftener than `least`; and after `most`, for what fires no event. */
const CHECK_EVERY_MS = { least: 50, most: 400 };
/** A page that is stuck must not hold a wait far beyond its time. */
const CHECK_MS = 3000;

export function hasCondition({ type, text, target, url, gone, change }: Action): boolean {
  return type === 'wait' && Boolean(text?.trim() || target || url || gone || change);
}

export async function wait(context: ActionContext, action: Action): Promise<void> {
  if (action.change) return waitForChange(context, action);
  if (hasCondition(action)) return waitUntil(context, action);
  const { source, signal } = context;
  const { amount } = action;
  // A large number may have been meant as a text.
  if (amount && amount > MAX_PLAIN_SLEEP_MS)
    return void (await poll(context, async () => hasCome(context, String(amount)), until(amount)));
  await sleep(Math.max(0, amount ?? DEFAULT_WAIT_MS), undefined, { signal });
  if (amount != null) return;
  const isArriving = (): boolean =>
    source.downloading.size > 0 || source.active?.answers.status(Date.now()) === 'arriving';
  const isOver = async (): Promise<boolean> => !isArriving() && !isVisiblyLoading(context, PATIENCE_MS.target);
  if (source.active && !source.isHeldUp && !(await isOver())) await poll(context, isOver, until(MAX_ANSWER_MS));
}

/** Whether a target that is not there has come, by the time that the page has nothing more on its way. */
export async function waitForTarget(context: ActionContext, target: string): Promise<boolean> {
  const isInTime = until(MAX_TARGET_MS);
  let isInPause = (): boolean => false;
  const mayGoOn = (): boolean => {
    // A page that starts up in stages is still for a moment between them.
    if (isVisiblyLoading(context, PATIENCE_MS.target)) isInPause = until(MAX_PAUSE_MS);
    return isInTime() && (isInPause() || isWorking(context, PATIENCE_MS.target));
  };
  if (!mayGoOn() || !(await poll(context, () => isMet(context, { type: 'wait', target }), mayGoOn))) return false;
  await waitForRest(context);
  return true;
}

/** Whether the page was visibly loading, and is done. Until then, its controls may be covered or disabled. */
export async function waitOutSpinner(context: ActionContext): Promise<boolean> {
  const isDone = async (): Promise<boolean> => !isVisiblyLoading(context, PATIENCE_MS.target);
  await readAnew(context);
  return !(await isDone()) && poll(context, isDone, until(MAX_TARGET_MS));
}

/** A look at a splash screen would answer nothing. */
export async function waitOutSplash(context: ActionContext): Promise<void> {
  if (!context.source.active || context.source.isHeldUp) return;
  const tree = context.feed.tree(context.tab);
  // A step in a batch has not read what is animated.
  if (tree && !context.tab.leavingFor && showsLittle(tree)) await readAnew(context);
  if (!isSplash(context)) return;
  if (await poll(context, async () => !isSplash(context), until(PATIENCE_MS.target))) await waitForRest(context);
}

/** What has come may be only the first half of its view. */
function waitForRest(context: ActionContext): Promise<boolean> {
  return poll(context, async () => !isWorking(context, PATIENCE_MS.target), until(MAX_FINISHING_MS));
}

/** A wait whose time has run out. */
export class Overdue extends ActionFailure {}

async function waitUntil(context: ActionContext, action: Action): Promise<void> {
  const ref = refIn(action.target ?? '');
  if (ref && !context.query.wasIssued(ref)) throw new ActionFailure(`there is no ${ref}`, 'no_target');
  const given = Math.max(0, action.amount ?? 0);
  const start = Date.now();
  const [isInTime, isInOvertime] = [until(given || DEFAULT_TIMEOUT_MS), until(given || MAX_LOADING_MS)];
  // Asked from the start, so that the age of each spinner is known.
  const mayGoOn = (): boolean => (isInOvertime() && isWorking(context, PATIENCE_MS.wait)) || isInTime();
  if (await poll(context, () => isMet(context, action), mayGoOn)) return;
  if (context.source.isHeldUp) throw new ActionFailure(`a dialog is open, and ${unmet(action)}`);
  throw new Overdue(`after ${given ? given / 1000 : Math.floor((Date.now() - start) / 1000)} s, ${unmet(action)}`);
}

async function waitForChange(context: ActionContext, { amount }: Action): Promise<void> {
  const ms = Math.max(0, amount ?? 0) || DEFAULT_TIMEOUT_MS;
  const change = new NextChange(context);
  if (context.source.isHeldUp) throw new ActionFailure('a dialog is open, and the page cannot change');
  if (await poll(context, () => change.hasCome(), until(ms))) {
    await poll(context, async () => change.isOver() && !isSplash(context), until(MAX_UPDATE_MS));
    change.tell();
  } else if (!context.source.isHeldUp) throw new ActionFailure(`after ${ms / 1000} s, no change has come`);
}

function until(ms: number): () => boolean {
  const deadline = Date.now() + ms;
  return () => Date.now() < deadline;
}

/** Asks as the page changes until the answer is yes. False once it may not go on, or a dialog holds up the page. */
async function poll(context: ActionContext, ask: () => Promise<boolean>, mayGoOn: () => boolean): Promise<boolean> {
  const { source, feed, signal } = context;
  const patches$ = feed.events$.pipe(filter(({ type }) => type === 'patch'));
  const check = async (isStill: boolean): Promise<boolean> => {
    // With no tab, the browser may be dying, which has an error of its own.
    if (isStill && source.active && !source.active.leavingFor) await readAnew(context);
    return ask();
  };
  for (let isStill = true; !source.isHeldUp; ) {
    const isLast = !mayGoOn();
    // Only a wrong target is an error. Anything else is a page in mid-change, and is asked again.
    const asked = check(isStill).catch((error: unknown) => error instanceof ActionFailure && error);
    const answer = await atMost(CHECK_MS, source.unlessDialog(asked));
    if (answer instanceof ActionFailure) throw answer;
    // A page that was busy with its own script has only now sent what that changed.
    if (answer || (isLast && !mayGoOn())) return answer === true;
    const patched = firstValueFrom(patches$.pipe(timeout({ first: CHECK_EVERY_MS.most, with: () => of(false) })));
    const [patch] = await Promise.all([abortable(signal, patched), sleep(CHECK_EVERY_MS.least, undefined, { signal })]);
    isStill = !patch;
  }
  return false;
}

/** Whether the last action or this wait has put the words up, if only for a moment. */
function hasCome({ feed }: ActionContext, words: string): boolean {
  const pattern = patternOfWords(words);
  const before = feed.lastAction?.before;
  return (
    feed.recent.texts.some((it) => pattern.test(it.normalize('NFKC'))) && !(before && shows([before], words, false))
  );
}

/** Whether the observation of a wait for a text may show it after all: it came late, or is the title or a hint. */
export function isShownInTheEnd(context: ActionContext, { text, target, url, gone }: Action, page: PageState): boolean {
  if (!text?.trim() || target || url || gone) return false;
  const hints = [page.title, ...Array.from(descendants(page.tree), ({ placeholder = '' }) => placeholder)];
  return spellingsOf(context, text.trim()).some(
    (words) => isOnPage(context, page.tree, words) || hints.some((it) => patternOfWords(words).test(it)),
  );
}

/** What the agent has typed does not count, or a question would be taken for its answer. */
function isOnPage(context: ActionContext, tree: TreeNode, words: string): boolean {
  const { typedInto } = context.feed.recent;
  const filled = [...descendants(tree)].filter(({ ref, value }) => value && !typedInto.includes(ref));
  return shows([tree], words, false) || filled.some((it) => shows([it], words, true)) || hasCome(context, words);
}

const spellingsOf = ({ query }: ActionContext, words: string): string[] => [...new Set([words, query.mask(words)])];

/** Between two documents nothing can be said to be there, or to have gone. */
async function isMet(context: ActionContext, { text, target, url, gone }: Action): Promise<boolean> {
  const { tab, query, feed } = context;
  const tree = feed.tree(tab);
  if (!tree || tab.leavingFor) return false;
  const words = text?.trim();
  // Unlike the tab's own, this follows the history API between steps.
  const address = context.page.url();
  if (!words && !target && !url) return query.mask(address) !== query.shownUrl;
  const facts = url ? [[address, query.mask(address)].some((it) => it.includes(url))] : [];
  const scope = target ? await nodesOf(context, target) : [tree];
  if (!scope) return false;
  const isShown = (it: string): boolean =>
    target || gone ? shows(scope, it, Boolean(target)) : isOnPage(context, tree, it);
  if (words) facts.push(spellingsOf(context, words).some(isShown));
  else if (target) facts.push(scope.length > 0);
  return facts.every((isThere) => isThere !== Boolean(gone));
}

/** Nothing, if the page went away under the question. */
async function nodesOf(context: ActionContext, target: string): Promise<TreeNode[] | undefined> {
  const ref = refIn(target);
  if (ref) return [context.query.holderOf(ref)?.node ?? []].flat();
  const { main } = context.tab;
  try {
    return (await candidatesFor(context, target)).found.map(({ node }) => node);
  } catch (error) {
    if (context.tab.main === main && !context.tab.leavingFor) throw error;
    return undefined;
  }
}

function unmet({ text, target, url, gone }: Action): string {
  const place = target && (refIn(target) ?? quoted(target, 60));
  const subject = text?.trim() ? `${quoted(text, 60)}${place ? ` in ${place}` : ''}` : place;
  const parts = [
    subject && `${subject} ${gone ? 'is still there' : 'has not appeared'}`,
    url && `the URL ${gone ? 'still holds' : 'does not hold'} ${quoted(url, 100)}`,
  ];
  return parts.filter(Boolean).join(', or ') || 'the URL has not changed';
}
