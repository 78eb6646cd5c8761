import path from 'node:path';
import { expect, test } from 'vitest';
import { bdFlow } from '../support/bd-flow.js';
import { contentsOf } from '../support/folder-contents.js';
import { wizardRun } from '../support/wizard-run.js';
import { expectWhole, paintingProject, RECORD } from './recording.js';

const FULL = expect.stringMatching(/^bd-flow: cannot write to .+: ENOSPC: no space left on device, write\n$/);

function diskOf(bytes: number) {
  return { NODE_OPTIONS: `--import=${new URL('small-disk.mjs', import.meta.url)}`, DISK_BYTES: String(bytes) };
}

test('a recording ends with one line, and the steps that it printed are whole', async () => {
  const cwd = paintingProject();
  const { stdout, stderr, status } = await bdFlow(RECORD, { cwd, env: diskOf(40_000) });
  expect({ stderr, status }).toEqual({ stderr: FULL, status: 1 });
  expect(await expectWhole(cwd, stdout)).toBeGreaterThan(0);
});

test.each([
  [['compact', 'runs/paint', '--max-tokens', '50']],
  [['eval', 'runs/paint', '--compare']],
  [[...RECORD, '--force']],
])('%j leaves the run as it was', async (args) => {
  const cwd = paintingProject();
  const runsDir = path.join(cwd, 'runs');
  await wizardRun({ runsDir, runId: 'paint' });
  await bdFlow(['eval', 'runs/paint'], { cwd });
  const before = contentsOf(runsDir);
  const { stderr, status } = await bdFlow(args, { cwd, env: diskOf(100) });
  expect({ stderr, status }).toEqual({ stderr: FULL, status: 1 });
  expect(contentsOf(runsDir)).toEqual(before);
});
