import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { createRun } from '../../sinks/index.js';
import { ROOT } from '../support/bd-flow.js';
import { countingSteps, observationSaying, savedRun } from '../support/saved-steps.js';
import { scratch } from '../support/scratch.js';

test('a rename that fails for a while is tried again', async () => {
  const folder = await savedRun(countingSteps(1), [observationSaying(1, 'live', 'crop')]);
  const given = { folder, runsDir: path.dirname(folder), again: observationSaying(1, 'again', 'other crop') };
  const script = `import './tests/faults/virus-scanner.mjs';
    const { createRun, replaceObservations } = await import('browserdelta/sinks');
    const { folder, runsDir, again } = ${JSON.stringify(given)};
    console.log((await replaceObservations(folder, [again])).liveFolder);
    const run = await createRun({ runsDir, runId: 'saved', startUrl: 'about:blank', force: true });
    await run.describe({ startUrl: 'http://other.test/' });
    await run.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(stdout.trim()).toBe(path.join(folder, 'live'));
  expect(fs.readFileSync(path.join(folder, 'run.json'), 'utf8')).toContain('other.test');
});

test('a read-only disk is named as the cause', async () => {
  const [disk, { mkdir }] = [scratch(), fs.promises];
  // Mounting one takes privileges. These are Node's answers on one.
  vi.spyOn(fs.promises, 'mkdir').mockImplementation(async (folder: any, options: any) => {
    if (fs.existsSync(folder)) return mkdir(folder, options);
    const code = options?.recursive || !fs.existsSync(path.dirname(folder)) ? 'ENOENT' : 'EROFS';
    throw Object.assign(new Error(code), { code, syscall: 'mkdir' });
  });
  for (const runsDir of [disk, path.join(disk, 'not/yet')])
    await expect(createRun({ runsDir, runId: 'a', startUrl: 'about:blank' })).rejects.toThrow(/cannot record.*EROFS/);
});
