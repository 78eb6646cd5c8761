import { merge, type Observable } from 'rxjs';
import { decode } from '../../imaging/decode.js';
import type { ImageHandle } from '../../model/image.js';
import type { StepStart } from '../probe/causes/idle-work.js';
import type { Reading } from '../probe/protocol.js';
import { abortable, atMost, ifAnswered, ifGone, ignoreFailure } from './deadline.js';
import { glanceAt, noteFramesOnScreen } from './dormant-frames.js';
import { type FrameProbe, NO_BASELINE } from './frame-probe.js';
import { ListenerScan, openClosedRoots } from './hidden-parts.js';
import { screenshot } from './screencast.js';
import type { TabConnection } from './tab-connection.js';

/** How long a frame may take to answer. The main one may have a very large page to read. */
const ANSWER_MS = { main: 60_000, child: 5000, image: 10_000 };
/** Frames that share a process answer one after another. */
const msFor = (frames: number): number => ANSWER_MS.child + 30 * frames;
const BEGIN_MS = 5000;
/** A page that runs none of its tasks for this long is stuck. One that was stuck a moment ago gets less time. */
const STUCK_MS = { first: 8000, again: 500 };
/** A page with scripts turned off, or in the background, has no animation frames. */
const FRAME_MS = 2000;
const PING_MS = 3000;
const MAX_NESTED_CLOSED_ROOTS = 8;

/** A tab at one moment: what each probe that answered has read, and the image. */
export interface TabReading {
  readings: Map<FrameProbe, Reading>;
  image: ImageHandle | undefined;
  /** For each probe, the layout ids of what changed while the image was being taken. */
  touched: Map<FrameProbe, string[]>;
  /** Whether anything but background work changed the page in that time. */
  changed: boolean;
}

/** A scan for listeners that has only now begun. It serves a reading, unless nodes have come after it. */
interface EarlyScan {
  done: Promise<unknown>;
  inPassing: boolean;
}

type ProbeTask = (probe: FrameProbe) => Promise<unknown>;

const scans = new WeakMap<FrameProbe, ListenerScan>();

/** What must be done before a tab's picture and its boxes agree. */
export const beforeEachReading = new WeakMap<TabConnection, () => Promise<void>>();

export function listenerScanOf(probe: FrameProbe): ListenerScan {
  const scan = scans.get(probe) ?? new ListenerScan(probe);
  scans.set(probe, scan);
  return scan;
}

export interface Wanted {
  withImage?: boolean;
  /** Asked once a frame has been drawn, which is when an animation comes to light. */
  isTooEarly?(): boolean;
}

/** Why a tab could not be read. */
export type Unread = 'interrupted' | 'waiting for its server' | 'stuck' | 'silent browser';

/**
 * Reads every frame while the image is taken, and then asks whether the two still agree. It is given up when
 * `interruptions$` emits or the document goes, since a screenshot of a document that is swapped is never answered.
 */
export async function readTab(
  tab: TabConnection,
  baseline: FrameProbe | undefined,
  interruptions$: Observable<unknown>,
  wanted: Wanted,
): Promise<TabReading | Unread> {
  const interrupted = new AbortController();
  const subscription = merge(interruptions$, tab.documentChanged$).subscribe(() => interrupted.abort());
  try {
    return await read(tab, baseline, wanted, (promise) => abortable(interrupted.signal, promise));
  } catch (error) {
    if (error !== interrupted.signal.reason) throw error;
    return 'interrupted';
  } finally {
    subscription.unsubscribe();
  }
}

async function read(
  tab: TabConnection,
  baseline: FrameProbe | undefined,
  { withImage = true, isTooEarly }: Wanted,
  wait: <T>(promise: Promise<T>) => Promise<T>,
): Promise<TabReading | Unread> {
  const prepared = beforeEachReading.get(tab)?.();
  if (prepared) await wait(prepared);
  const { main } = tab;
  const framed = main?.call('frameDrawn', withImage).then(() => true);
  const taken = withImage ? screenshot(tab.cdp.session).catch(ignoreFailure) : Promise.resolve(undefined);
  // The page has nothing else to do until its next frame.
  const early = main && { done: listenerScanOf(main).update(!withImage), inPassing: !withImage };
  if (!(framed && (await wait(ifAnswered(FRAME_MS, framed)))) && !(await wait(responds(tab)))) {
    const why = await wait(whySilent(tab));
    tab.stuck = why === 'stuck';
    return why;
  }
  tab.stuck = false;
  if (isTooEarly?.()) return 'interrupted';
  const result: TabReading = { readings: new Map(), image: undefined, touched: new Map(), changed: false };
  await wait(ifAnswered(msFor(tab.probes.size), tab.connectFrames()));
  // In a new document nothing is new, and nothing was restyled.
  const fresh = tab.main !== baseline;
  // It will be compared with the last one, and the page's answers leave time to decode it.
  if (!fresh) void taken.then((image) => image && setImmediate(() => decode(image).catch(ignoreFailure)));
  const readOne = (probe: FrameProbe): Promise<Reading> =>
    readFrame(probe, fresh ? NO_BASELINE : probe.since, probe === main ? early : undefined);
  const dormant = await wait(readFrames(tab, result.readings, readOne));
  result.image = await wait(atMost(ANSWER_MS.image, taken));
  const asked = eachProbe(tab, async (probe) => {
    if (!result.readings.has(probe) || (dormant.has(probe) && !probe.stirred)) return;
    const { changed, touched } = await probe.call('changesSinceRead');
    result.touched.set(probe, touched);
    result.changed ||= changed;
    probe.releaseObjects();
  });
  await wait(asked);
  return result;
}

/** Whatever is running now is not this step's work. */
export async function beginStep(tab: TabConnection, startOf: (probe: FrameProbe) => StepStart): Promise<void> {
  const probes = [...tab.probes.values()];
  // A ref is checked against its row's values, which script may have set with no event.
  const withFields = probes.filter(({ isDormant, glances, reading }) => isDormant && glances && reading?.fields);
  const awake = probes.filter(({ isDormant, glances }) => !isDormant || !glances);
  for (const probe of awake) probe.stirred = probe.work.length > 0;
  await Promise.all([
    eachOf(tab, awake, (probe) => probe.call('begin', startOf(probe)), BEGIN_MS),
    ifAnswered(BEGIN_MS, glanceAt(withFields, tab.scripts.world)),
  ]);
}

/**
 * A dormant frame is read only if a glance turns something up, or if it has come on screen. Returns those that were
 * not, whose last readings stand.
 */
async function readFrames(
  tab: TabConnection,
  readings: Map<FrameProbe, Reading>,
  readOne: (probe: FrameProbe) => Promise<Reading>,
): Promise<Set<FrameProbe>> {
  const probes = [...tab.probes.values()];
  const dormant = new Set(probes.filter(({ isDormant }) => isDormant));
  const readAll = (some: FrameProbe[]): Promise<void> =>
    eachOf(tab, some, async (probe) => {
      probe.reading = await readOne(probe);
      readings.set(probe, probe.reading);
    });
  const [, glanced] = await Promise.all([
    readAll(probes.filter((probe) => !dormant.has(probe))),
    ifAnswered(
      msFor(dormant.size),
      glanceAt(dormant, tab.scripts.world).then(() => true),
    ),
  ]);
  for (const probe of dormant) if (probe.reading) readings.set(probe, probe.reading);
  for (;;) {
    const scanned = probes.filter((probe) => listenerScanOf(probe).framesChanged);
    for (const probe of scanned) listenerScanOf(probe).framesChanged = false;
    noteFramesOnScreen(probes, readings);
    const woken = [...dormant].filter(
      (it) => !glanced || !it.glances || !it.isDormant || scanned.some(({ session }) => session === it.session),
    );
    if (woken.length === 0) return dormant;
    for (const probe of woken) {
      dormant.delete(probe);
      readings.delete(probe);
    }
    await readAll(woken);
  }
}

/** A call that waits for no frame tells a page that is stuck from one that merely draws nothing. */
export async function responds(tab: TabConnection): Promise<boolean> {
  const isBeingRead = !tab.main?.patches && tab.browserWork.length === 0;
  const patience = tab.stuck || tab.leavingFor ? STUCK_MS.again : isBeingRead ? ANSWER_MS.main : STUCK_MS.first;
  const answered = answersIn(patience, tab.cdp.session.send('Page.getFrameTree'));
  return (await browserResponds(tab)) && answered;
}

/** The browser answers this itself, whatever the page is doing. */
function browserResponds({ cdp }: TabConnection, ms = STUCK_MS.first): Promise<boolean> {
  return answersIn(ms, cdp.session.send('Browser.getVersion'));
}

/** A refusal is an answer too: it is what a call gets while one document takes the place of another. */
async function answersIn(ms: number, call: Promise<unknown>): Promise<boolean> {
  return (await atMost(ms, Promise.allSettled([call]))) !== undefined;
}

async function whySilent(tab: TabConnection): Promise<Unread> {
  if (!(await browserResponds(tab, PING_MS))) return 'silent browser';
  return tab.leavingFor ? 'waiting for its server' : 'stuck';
}

export async function readFrame(probe: FrameProbe, since: number, early?: EarlyScan): Promise<Reading> {
  const scan = listenerScanOf(probe);
  await early?.done;
  const goesFirst = scan.isLikelyToFind;
  const scanned = (!early || scan.treeGrew) && scan.update(early?.inPassing);
  // Or the reading would have to be made again.
  if (goesFirst) await scanned;
  let [reading, again] = await Promise.all([probe.call('read', since), !goesFirst && scanned]);
  for (let depth = 0; depth < MAX_NESTED_CLOSED_ROOTS; depth++) {
    if (reading.suspects > 0 && (await openClosedRoots(probe))) again = true;
    if (!again) break;
    [reading, again] = [await probe.call('read', since), false];
  }
  return reading;
}

/** A frame that has gone or does not answer is passed over. Any other failure is thrown. */
export function eachProbe(tab: TabConnection, task: ProbeTask, mainMs = ANSWER_MS.main): Promise<void> {
  return eachOf(tab, [...tab.probes.values()], task, mainMs);
}

async function eachOf(
  tab: TabConnection,
  probes: FrameProbe[],
  task: ProbeTask,
  mainMs = ANSWER_MS.main,
): Promise<void> {
  const run = (probe: FrameProbe): Promise<unknown> => task(probe).catch(ifGone);
  const { main } = tab;
  const children = probes.filter((probe) => probe !== main);
  await Promise.all([
    main && probes.includes(main) && atMost(mainMs, run(main)),
    atMost(Math.min(mainMs, msFor(children.length)), Promise.all(children.map(run))),
  ]);
}
