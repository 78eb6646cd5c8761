// Each target, with the figure that was measured for it.
import { median } from '../rig/numbers.mjs';
import { ALL_PAGES, PAGES } from '../speed/pages.mjs';
import { WIDGETS } from '../speed/widgets.mjs';
import { TOOLS } from '../tools/index.mjs';
import { table, whole } from './markdown.mjs';
import { inTruthSuite, summaries } from './seen.mjs';
import { idleCost, stepsASecond } from './speed.mjs';
import { medianOf } from './tasks.mjs';

const PEERS = Object.keys(TOOLS).filter((name) => TOOLS[name].isPeer);
/** Peak memory varies by about this much between two runs of one length. */
const SAME_MEMORY = 1.1;

const times = (ratio) => `${ratio.toFixed(2)}×`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const milliseconds = (ms) => `${whole(ms)} ms`;
const target =
  (bound, holds) =>
  (what, value, limit, unit = times) => [
    what,
    `${bound} ${unit(limit).replace(/\.0+(?!\d)/, '')}`,
    unit(value),
    holds(value, limit) ? 'met' : '**missed**',
  ];
const atLeast = target('≥', (value, limit) => value >= limit);
const atMost = target('≤', (value, limit) => value <= limit);

export function targetsTable({
  seen,
  steps,
  watching,
  compaction,
  startup,
  remote,
  idle,
  frames,
  large,
  journeys,
  widgets,
}) {
  const meanStep = (tool) => medianOf(journeys[tool], 'meanMs');
  const rows = [
    atMost('Gitea tasks: tokens', medianOf(journeys.browserdelta, 'tokens'), 10_000, whole),
    atMost("Gitea tasks: time over playwright-core's", meanStep('browserdelta') / meanStep('playwright-core'), 1.2),
    ...Object.entries(widgets).map(([name, { stepMs, animationMs, floorMs }]) =>
      atMost(`${WIDGETS[name].label}, over the floor`, (median(stepMs) - median(animationMs)) / median(floorMs), 2),
    ),
    ...tokenTargets(seen),
    ...stepTargets(steps),
    ...largeTargets(large, frames),
    ...remoteTargets(remote, idle),
    ...watchingTargets(watching),
    ...compactionTargets(compaction),
    atMost('A first observation, over agent-browser', median(startup.openMs) / median(startup.peerOpenMs), 1.3),
    atMost('`bd-flow --help` over `node -e 0`', median(startup.helpMs) - median(startup.bareMs), 60, milliseconds),
  ];
  return table(['', 'Target', 'Measured', ''], rows);
}

function tokenTargets(seen) {
  const all = summaries(seen, inTruthSuite);
  const ours = all.find(({ isPeer }) => !isPeer);
  const share = (figure) => ours[figure] / Math.min(...all.filter(({ isPeer }) => isPeer).map((it) => it[figure]));
  return [
    atMost("Truth suite: total tokens, as a share of the cheapest peer's", share('total'), 0.1, percent),
    atMost("Truth suite: median text tokens, as a share of the cheapest peer's", share('medianText'), 0.5, percent),
  ];
}

function stepTargets(steps) {
  const ms = (tool, page, kind = 'stepMs') => median(steps[tool][page][kind]);
  const lead = (tools, page, kind) =>
    Math.min(...tools.map((tool) => ms(tool, page, kind))) / ms('browserdelta', page, kind);
  const overPeers = (page, limit) =>
    atLeast(`Speed over the fastest peer: ${PAGES[page].label}`, lead(PEERS, page), limit);
  const overServer = (tool) => atLeast(`Speed over ${TOOLS[tool].label}: small page`, lead([tool], 'small'), 2);
  const overFloor = (page) => atMost(`Time over the floor: ${PAGES[page].label}`, 1 / lead(['floor'], page), 1.25);
  return [
    overPeers('stdtypes', 10),
    overPeers('rows-5000', 10),
    overPeers('rows-500', 2),
    ...PEERS.filter((tool) => tool.includes('mcp')).map(overServer),
    ...Object.keys(PAGES).map(overFloor),
    atLeast('Speed over the fastest peer: first view of stdtypes.html', lead(PEERS, 'stdtypes', 'firstViewMs'), 1),
  ];
}

const stepMs = (results, tool, page) => median(results[tool][page].stepMs);

function largeTargets(large, frames) {
  const ours = stepMs(large, 'browserdelta', 'os');
  const growth = stepMs(frames, 'browserdelta', 'frames-500') / stepMs(frames, 'browserdelta', 'frames-50');
  return [
    atLeast('Speed over the fastest peer: os.html', Math.min(...PEERS.map((it) => stepMs(large, it, 'os'))) / ours, 10),
    atMost('Time over the floor: os.html', ours / stepMs(large, 'floor', 'os'), 1.25),
    atMost('Time with 500 iframes over that with 50', growth, 3),
  ];
}

function remoteTargets(remote, idle) {
  const lead = (page) => stepMs(remote, 'playwright-core', page) / stepMs(remote, 'browserdelta', page);
  const [worst] = Object.keys(remote.browserdelta).sort((a, b) => lead(a) - lead(b));
  const mostIdle = Math.max(...Object.values(idle.browserdelta).map(({ bytesASecond }) => bytesASecond));
  return [
    atLeast(`Remote: speed over playwright-core, at its least (${ALL_PAGES[worst].label})`, lead(worst), 1),
    atMost('Remote: traffic while idle, at its most', mostIdle, 50_000, (bytes) => `${(bytes / 1000).toFixed(1)} KB/s`),
  ];
}

function watchingTargets({ idle, fps }) {
  const dearest = Math.max(0, ...Object.values(idle).map(idleCost)) / 100;
  return [
    atMost('Share of a core to watch an idle page', dearest, 0.01, percent),
    atLeast('Frame rate that a busy page keeps', median(fps.watched) / median(fps.alone), 0.85, percent),
  ];
}

function compactionTargets({ short, long }) {
  return [
    atLeast(`Steps compacted a second, of ${whole(long.steps)}`, stepsASecond(long), 30, (rate) => rate.toFixed(1)),
    atMost('Time for a run ten times as long', long.ms / short.ms, 10),
    atMost('Peak memory for it', long.peakMb / short.peakMb, SAME_MEMORY),
  ];
}
