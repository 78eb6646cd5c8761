import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { startBdFlow } from '../support/bd-flow.js';
import { listenTo, processesNaming } from '../support/processes.js';
import { expectWhole, paintingProject, RECORD } from './recording.js';

/** A moment is a delay after a milestone, so that on a slow machine the kills still land all through a recording. */
const MILESTONES = {
  'the start': () => true,
  'the launch of the browser': (cwd) => fs.readdirSync(cwd).some((name) => name.includes('profile')),
  'the creation of the runs folder': (cwd) => fs.existsSync(path.join(cwd, 'runs')),
  'the first file of step 1': (cwd) => fs.existsSync(path.join(cwd, 'runs/paint/steps/step_001_before.png')),
  'the report of step 1': (_cwd, stdout) => stdout.includes('step 1:'),
  'the first file of step 2': (cwd) => fs.existsSync(path.join(cwd, 'runs/paint/steps/step_002_before.png')),
};
const MOMENTS = fc.sample(
  fc.noBias(
    fc.record({
      after: fc.constantFrom(...Object.keys(MILESTONES)),
      // Writing a step takes a few milliseconds, so half of the kills come that soon.
      ms: fc.oneof(fc.nat(8), fc.nat(300)),
    }),
  ),
  { seed: 10, numRuns: 50 },
);

describe.skipIf(process.platform === 'win32')('SIGKILL leaves whole steps and no Chromium', () => {
  test.each(MOMENTS)(
    '$ms ms after $after',
    async ({ after, ms }) => {
      const cwd = paintingProject();
      // Every process of this Chromium then has the folder in its command line, as the place of its profile.
      const child = startBdFlow(RECORD, { cwd, env: { TMPDIR: cwd } });
      const [stdout, closed] = [listenTo(child.stdout), once(child, 'close')];
      const stderr = listenTo(child.stderr);
      const hasCome = () => MILESTONES[after](cwd, stdout.text) || child.exitCode !== null;
      await vi.waitUntil(hasCome, { timeout: 120_000, interval: 2 });
      expect(child.exitCode, stderr.text).toBeNull();
      await sleep(ms);
      child.kill('SIGKILL');
      expect(await closed).toEqual([null, 'SIGKILL']);
      await expectWhole(cwd, stdout.text);
      await expect.poll(() => processesNaming(path.basename(cwd).slice(-7)), { timeout: 60_000 }).toEqual([]);
    },
    240_000,
  );
});
