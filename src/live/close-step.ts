// The one loop that closes a step, whoever drives the browser.
import { fromEvent } from 'rxjs';
import type { CheckpointRole } from '../../model/capture.js';
import type { NoticeCode } from '../../model/happening.js';
import { firstRule, type Rules } from '../../model/rules.js';
import type { Due } from '../../operators/settle/index.js';
import type { BrowserSource } from '../../sources/browser/browser-source.js';
import type { TabConnection } from '../../sources/browser/tab-connection.js';
import { listenerScanOf, type TabReading, type Unread } from '../../sources/browser/tab-reading.js';
import {
  closeAsKnown,
  closeOnReading,
  type Inspect,
  type Judge,
  type LivePage,
  type PlaceInBatch,
} from './checkpoint.js';

export interface Attempt {
  role: CheckpointRole;
  placeInBatch?: PlaceInBatch;
  judge?: Judge;
  inspect?: Inspect;
  /** False if the step will have no use for an image, unless a surprise makes it its batch's last. */
  needsImage?(): boolean;
  /** It may become more urgent while the page is read. */
  due(): Due;
  /** When it aborts, the step ends with what is known by then. */
  deadline?: AbortSignal;
  /** By default, whether the source has work. */
  isBusy?(): boolean;
  /** Whether someone has acted again, so that this attempt no longer counts. */
  isStale?(): boolean;
  /** Runs the closing itself, with whatever must go before and after it. */
  around?(close: () => Promise<void>): Promise<void>;
}

/** A page that keeps changing while it is read is read this many times before it is taken as it is. */
const MAX_READINGS = 3;

const CLOSED_WHEN: Record<Due, string> = {
  idle: 'the work that it started had ended',
  quiet: 'the page had gone still',
  restless: 'the page had no work, but would not go still',
  cap: 'it reached the cap',
};

/** When a step ends without a reading, and the observation explains that by itself. */
const UNREADABLE: Rules<[BrowserSource]> = {
  'no tab was open': ({ active }) => !active,
  'the tab had crashed': ({ active }) => active?.crashed === true,
  'a dialog waited for an answer': ({ isHeldUp }) => isHeldUp,
};

const UNREAD: Record<Unread | 'overdue', string> = {
  stuck: 'the page does not respond, and this is its last known state: wait, or reload it',
  'waiting for its server': 'the next page has not arrived, and this is the last known state of the old one',
  interrupted: 'the page keeps reloading or redirecting, and could not be read whole',
  overdue: 'the page could not be read in time, and this is its last known state',
  'silent browser': 'the browser does not answer: it is frozen, or the connection to it has gone silent',
};

/** Reads the active tab and ends the step. False if that turned up a reason to wait, and the step is still open. */
export async function tryToClose(page: LivePage, attempt: Attempt): Promise<boolean> {
  const { source, feed } = page;
  const { role, placeInBatch, judge, inspect, due, isStale, deadline = new AbortController().signal } = attempt;
  const { isBusy = () => source.work.length > 0, around = (close) => close() } = attempt;
  const mustWait = (): boolean => isStale?.() || (due() !== 'cap' && !deadline.aborted && isBusy());
  const notice = (message: string, code?: NoticeCode): void =>
    feed.push({ type: 'browser', event: { type: 'notice', message, ...(code && { code }) } });
  let unread: Unread = 'interrupted';
  for (let readings = 1; readings <= MAX_READINGS && unread === 'interrupted'; readings++) {
    const { active: tab, workReports } = source;
    if (!tab || firstRule(UNREADABLE, source) || deadline.aborted) break;
    if (mustWait()) return false;
    const withImage = attempt.needsImage?.() ?? true;
    const reading = await source.read(tab, fromEvent(deadline, 'abort'), { withImage, isTooEarly: mustWait });
    if (typeof reading !== 'string') await source.unlessDialog(tab.errors.explained());
    if (mustWait()) return false;
    if (tab !== source.active) continue;
    if (typeof reading === 'string') unread = reading;
    if (typeof reading === 'string' || !tab.main || !reading.readings.has(tab.main)) continue;
    // A frame can begin and finish loading while the page is read.
    const isOutdated = reading.changed || workReports !== source.workReports;
    if (isOutdated && due() === 'quiet') return false;
    if (isOutdated && due() === 'idle' && readings < MAX_READINGS) continue;
    for (const { message, code } of noticesAbout(tab, reading)) notice(message, code);
    const rule = CLOSED_WHEN[isOutdated && due() === 'idle' ? 'restless' : due()];
    const retake = withImage ? undefined : () => readWithImage(source, tab, deadline);
    const why = { role, placeInBatch, judge, inspect, retake, rule };
    await around(() => closeOnReading(page, tab, reading, why, deadline));
    return true;
  }
  const explained = firstRule(UNREADABLE, source);
  const message = UNREAD[deadline.aborted ? 'overdue' : unread];
  const error = !explained && unread === 'silent browser' ? message : undefined;
  if (!explained && !error) notice(message);
  await around(async () => closeAsKnown(page, { role, placeInBatch, judge, rule: explained ?? message, error }));
  return true;
}

async function readWithImage(
  source: BrowserSource,
  tab: TabConnection,
  deadline: AbortSignal,
): Promise<TabReading | undefined> {
  if (deadline.aborted || firstRule(UNREADABLE, source)) return undefined;
  const reading = await source.read(tab, fromEvent(deadline, 'abort'));
  return typeof reading !== 'string' && tab.main && reading.readings.has(tab.main) ? reading : undefined;
}

function noticesAbout(
  { main, probes, work }: TabConnection,
  { readings }: TabReading,
): { message: string; code?: NoticeCode }[] {
  const isSilent = [...probes.values()].some((probe) => probe.patches > 0 && probe.owner && !readings.has(probe));
  const isLoading = main && readings.get(main)?.loading && work.length === 0;
  const isUnscanned = main && listenerScanOf(main).hasFailed;
  return [
    ...(isUnscanned ? [{ message: 'click listeners could not be read, so plain text may be clickable' }] : []),
    ...(isSilent ? [{ message: 'a frame does not respond, and is shown as it was last known' }] : []),
    ...(isLoading ? [{ message: 'the page is still loading', code: 'loading' as const }] : []),
  ];
}
