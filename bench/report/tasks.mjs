// The tables for whole tasks, and for the widgets of real applications.
import { median, sum } from '../rig/numbers.mjs';
import { HEAVY_APPS } from '../speed/heavy-apps.mjs';
import { WIDGETS } from '../speed/widgets.mjs';
import { TOOLS } from '../tools/index.mjs';
import { table, whole } from './markdown.mjs';

const medianOf = (rounds, figure) => median(rounds.map((round) => round[figure]));

export function journeysTable(results) {
  const rows = Object.entries(results).map(([name, rounds]) => [
    TOOLS[name].label,
    whole(medianOf(rounds, 'tokens')),
    `${whole(medianOf(rounds, 'meanMs'))} ms`,
    name === 'browserdelta' ? sum(rounds.map(({ faults }) => faults)) : 'not checked',
  ]);
  return table(['', 'Text tokens', 'Mean step', 'Faults'], rows);
}

export function heavyTable(results) {
  const rows = Object.entries(results).map(([name, { peerMs, floorMs, step, inBatch }]) => [
    HEAVY_APPS[name].label,
    ...[peerMs, floorMs].map((ms) => `${whole(ms)} ms`),
    ...[step, inBatch].map(({ ms, actingMs, waitingMs }) => `${whole(ms)} ms (${whole(actingMs + waitingMs)})`),
  ]);
  return table(['', 'Playwright', 'The floor', 'A step', 'An action in a batch'], rows);
}

export function widgetsTable(results) {
  const rows = Object.entries(results).map(([name, { stepMs, animationMs, floorMs }]) => [
    WIDGETS[name].label,
    ...[stepMs, animationMs, floorMs].map((times) => `${whole(median(times))} ms`),
  ]);
  return table(['', 'BrowserDelta', 'Of which its animation', 'The floor'], rows);
}

export function startupTable({ openMs, peerOpenMs }) {
  return table(
    ['', 'BrowserDelta', 'agent-browser'],
    [['Open a small page, read it and close', ...[openMs, peerOpenMs].map((times) => `${whole(median(times))} ms`)]],
  );
}
