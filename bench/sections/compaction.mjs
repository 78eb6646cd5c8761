// The rate and memory of `bd-flow compact` on one core, for a run and for one ten times as long.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { recordDemoTasks, repeatRun } from '../compaction/record-demo.mjs';
import { timed } from '../rig/numbers.mjs';
import { BD_FLOW, inProject } from '../rig/places.mjs';
import { withScratch } from '../rig/scratch.mjs';

const ROUNDS = { short: 10, long: 100 };
const REPORT_MEMORY = pathToFileURL(inProject('bench/compaction/report-memory.mjs')).href;

export function measure() {
  return withScratch(async (folder) => {
    const demo = path.join(folder, 'demo');
    await recordDemoTasks(demo);
    const results = {};
    for (const [name, rounds] of Object.entries(ROUNDS)) {
      repeatRun(demo, path.join(folder, name), rounds);
      results[name] = await compactOnOneCore(path.join(folder, name));
      console.error(`${name} run:`, results[name]);
    }
    return results;
  });
}

/** The time is the whole command's, with its start-up. */
async function compactOnOneCore(run) {
  const command = [process.execPath, '--import', REPORT_MEMORY, BD_FLOW, 'compact', run, '--no-ocr', '--json'];
  const { value, ms } = await timed(() => execFileSync('taskset', ['-c', '0', ...command], { encoding: 'utf8' }));
  const [{ steps }, { peakKb }] = value
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { steps, ms, peakMb: Math.round(peakKb / 1024) };
}
