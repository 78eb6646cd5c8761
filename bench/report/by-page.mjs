// The tables of the sections that measure a few tools on a few pages.
import { median } from '../rig/numbers.mjs';
import { ALL_PAGES } from '../speed/pages.mjs';
import { TOOLS } from '../tools/index.mjs';
import { table, whole } from './markdown.mjs';

const kilobytes = (bytes) => (bytes / 1000).toFixed(1);

function byToolAndPage(results, cell) {
  const pages = Object.keys(results.browserdelta);
  const rows = Object.entries(results).map(([name, it]) => [TOOLS[name].label, ...pages.map((page) => cell(it[page]))]);
  return table(['', ...pages.map((page) => ALL_PAGES[page].label)], rows);
}

export const medianStepsTable = (results) => byToolAndPage(results, ({ stepMs }) => `${whole(median(stepMs))} ms`);

export const remoteTable = (results) =>
  byToolAndPage(results, ({ stepMs, stepBytes }) => `${whole(median(stepMs))} ms, ${kilobytes(stepBytes)} KB`);

export const idleTable = (results) => byToolAndPage(results, ({ bytesASecond }) => `${kilobytes(bytesASecond)} KB/s`);

export function storedTable(results) {
  const rows = Object.entries(results).map(([page, { click, look }]) => [
    ALL_PAGES[page].label,
    ...[click.state, click.screenshot, look.state + look.screenshot].map(kilobytes),
  ]);
  return table(['KB a step', 'A click: state', 'A click: screenshot', 'A look that finds nothing new'], rows);
}
