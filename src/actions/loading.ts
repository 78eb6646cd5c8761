// Whether more is on its way, by what any page shows of that: requests, changes, spinners and words that trail off.
import type { Reading } from '../../model/capture.js';
import { holdsText } from '../../model/node-kinds.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import type { FrameProbe } from '../../sources/browser/frame-probe.js';
import { eachProbe, readFrame } from '../../sources/browser/tab-reading.js';
import type { ActionContext } from './context.js';

/** A page that has changed within this time is still being built. */
const BUILDING_MS = 1000;
/** A blinking caret or a status light is smaller. */
const MIN_SPINNER_PX = 12;
/** A page with fewer controls than this, and a spinner, is a splash screen. */
const MIN_CONTROLS = 3;
/** `Loading…`. A longer text that ends so has mostly been cut. */
const TRAILS_OFF = /^\S+(?: \S+){0,6} ?(?:…|\.\.\.)$/;
const MAX_SIGNS = 500;

/** For each document, when each sign of loading was first seen. */
const firstSeen = new WeakMap<FrameProbe, Map<string, number>>();

const ownReadings = new WeakMap<FrameProbe, Reading>();

/** Finds what has changed with no event, such as a spinner that has stopped or a frame that has come. */
export async function readAnew({ tab }: ActionContext): Promise<void> {
  await tab.connectFrames();
  await eachProbe(tab, async (probe) => ownReadings.set(probe, await readFrame(probe, probe.since)));
}

/** A request or a sign that is older than `patienceMs` is taken for a feed or a decoration. */
export function isWorking(context: ActionContext, patienceMs: number): boolean {
  const { tab, feed } = context;
  const now = Date.now();
  return (
    isVisiblyLoading(context, patienceMs) ||
    now - feed.recent.changedAt < BUILDING_MS ||
    tab.work.length > 0 ||
    tab.requests.hasAny(patienceMs, now)
  );
}

export function isVisiblyLoading(context: ActionContext, patienceMs: number): boolean {
  const { main } = context.tab;
  if (isSplash(context) || !main) return true;
  const seen = firstSeen.get(main) ?? new Map<string, number>();
  const now = Date.now();
  // One that goes and comes again is new.
  const present = [...signsOfLoading(context), ...(latestReading(main)?.loading ? ['document'] : [])];
  const signs = new Map(present.map((sign) => [sign, seen.get(sign) ?? now]));
  firstSeen.set(main, signs);
  return [...signs.values()].some((time) => now - time < patienceMs);
}

/** There is nothing to work with yet: the page is being left, or shows little but that it is loading. */
export function isSplash(context: ActionContext): boolean {
  const { tab, feed } = context;
  if (tab.crashed || tab.stuck) return false;
  const tree = feed.tree(tab);
  if (!tree || tab.leavingFor) return true;
  if (hasFewControls(tree)) return signsOfLoading(context).length > 0;
  return hasEmptyMain(tree) && spinnersOn(context).length > 0;
}

export const showsLittle = (tree: TreeNode): boolean => hasFewControls(tree) || hasEmptyMain(tree);

function hasFewControls(tree: TreeNode): boolean {
  const controls = [...descendants(tree)].filter(({ control }) => control);
  return controls.length < MIN_CONTROLS && controls.every(({ role }) => role === 'link');
}

/** An application may keep its navigation while the view in it loads. */
function hasEmptyMain(tree: TreeNode): boolean {
  const main = [...descendants(tree)].find(({ role }) => role === 'main');
  const isContent = (node: TreeNode): boolean =>
    node.control || holdsText(node) || /canvas|iframe|video/.test(node.role);
  return main !== undefined && ![...descendants(main)].some(isContent);
}

function latestReading(probe: FrameProbe): Reading | undefined {
  const [closed, own] = [probe.reading, ownReadings.get(probe)];
  return own && own.serial > (closed?.serial ?? -1) ? own : closed;
}

function spinnersOn({ tab }: ActionContext): string[] {
  return [...tab.probes.values()]
    .flatMap((probe) => latestReading(probe)?.layout ?? [])
    .filter(({ endless, box }) => endless && box.width >= MIN_SPINNER_PX)
    .map(({ id }) => id);
}

function signsOfLoading(context: ActionContext): string[] {
  const tree = context.feed.tree(context.tab);
  return [...spinnersOn(context), ...(tree ? busyRefs(tree) : [])].slice(0, MAX_SIGNS);
}

function busyRefs({ ref, role, name = '', value, busy, control, children = [] }: TreeNode): string[] {
  if (busy || (role === 'progressbar' && value === undefined)) return [ref];
  if (control || role === 'row' || role === 'listitem') return [];
  return TRAILS_OFF.test(name) ? [`${ref} ${name}`] : children.flatMap(busyRefs);
}
