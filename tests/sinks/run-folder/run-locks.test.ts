import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createRun, replaceObservations } from '../../../sinks/index.js';
import { bdFlow, ROOT } from '../../support/bd-flow.js';
import { contentsOf } from '../../support/folder-contents.js';
import { listenTo } from '../../support/processes.js';
import { countingSteps, observationSaying, savedRun } from '../../support/saved-steps.js';
import { readLines, scratch, writeFile } from '../../support/scratch.js';
import { servedRuns } from '../../support/served-runs.js';

const ROWS = 'compact_observations.jsonl';
const placeOf = (folder) => ({ runsDir: path.dirname(folder), runId: path.basename(folder), startUrl: 'about:blank' });
const replaceRun = async (folder) => (await createRun({ ...placeOf(folder), force: true })).close();
const compact = (folder) => replaceObservations(folder, Readable.from([observationSaying(1, 'again')]));
const hiddenIn = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith('.'));

/** Another process, which runs `code` until that calls `hang`. Resolves to a function that kills it. */
async function hungIn(code: string) {
  const script = `import * as sinks from '${pathToFileURL(path.join(ROOT, 'dist/sinks/index.js'))}';
    const hang = () => new Promise(() => { console.log('hung'); process.stdin.resume(); });
    ${code}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await listenTo(child.stdout).until(/hung/);
  return () => child.kill('SIGKILL') && once(child, 'close');
}

test('a run that is being recorded is neither compacted nor replaced, and keeps every row', async () => {
  const { runsDir, post } = await servedRuns();
  const run = await createRun(placeOf(path.join(runsDir, 'live')));
  const [first, second] = countingSteps(2, { images: false });
  await Promise.all([run.addTransition(first), run.addObservation(observationSaying(1, 'one', 'crop')), run.flush()]);
  const before = contentsOf(runsDir);

  const refusal = (name) => `the run ${name} is being recorded: compact it when that has ended`;
  expect(await post('/api/runs/live/compact')).toEqual({ status: 409, body: { detail: refusal('live') } });
  expect(await bdFlow(['compact', 'live'], { cwd: runsDir })).toMatchObject({
    status: 2,
    stderr: `bd-flow: ${refusal('live')}\n`,
  });
  const link = path.join(scratch(), 'link');
  fs.symlinkSync(run.folder, link, 'junction');
  await expect(compact(link)).rejects.toThrow(refusal(link));
  await expect(replaceRun(run.folder)).rejects.toThrow('is being recorded: choose another run id');
  expect(contentsOf(runsDir)).toEqual(before);

  await Promise.all([run.addTransition(second), run.addObservation(observationSaying(2, 'two')), run.close()]);
  expect(readLines(run.folder, ROWS).map((row) => row.llm_observation)).toEqual(['one', 'two']);
  expect([...hiddenIn(runsDir), ...hiddenIn(run.folder)]).toEqual([]);
  expect((await post('/api/runs/live/compact')).status).toBe(200);
});

test('a run is free as soon as its recorder is killed', async () => {
  const folder = path.join(scratch(), 'run');
  const kill = await hungIn(`await sinks.createRun(${JSON.stringify(placeOf(folder))}); await hang();`);
  await expect(compact(folder)).rejects.toThrow('is being recorded');
  await kill();
  await compact(folder);
  expect(readLines(folder, ROWS)).toHaveLength(1);
  await replaceRun(folder);
});

test('a run is free once it is closed, even after a failed write', async () => {
  const run = await createRun(placeOf(path.join(scratch(), 'run')));
  fs.mkdirSync(path.join(run.folder, 'steps/step_001_after.json'));
  await run.addTransition(countingSteps(1)[0]);
  await expect(run.close()).rejects.toThrow('cannot write');
  await replaceRun(run.folder);
});

test('a compaction keeps a recorder out but not another compaction, and what a killed one left is removed', async () => {
  const folder = await savedRun(countingSteps(1));
  const kill = await hungIn(
    `await sinks.replaceObservations(${JSON.stringify(folder)}, (async function* () { await hang(); })());`,
  );
  const staged = hiddenIn(folder);
  await expect(replaceRun(folder)).rejects.toThrow('is being compacted');
  await compact(folder);
  expect(hiddenIn(folder)).toEqual(staged);
  await kill();
  await compact(folder);
  expect(hiddenIn(folder)).toEqual([]);
});

test('a compaction puts nothing into a run that has taken the place of its own', async () => {
  const folder = await savedRun(countingSteps(1));
  async function* overtaken() {
    fs.rmSync(folder, { recursive: true });
    await savedRun(countingSteps(1), [observationSaying(1, 'new', 'new crop')], placeOf(folder));
    yield observationSaying(1, 'old', 'old crop');
  }
  await expect(replaceObservations(folder, overtaken())).rejects.toThrow('was replaced while it was being compacted');
  expect(Object.values(contentsOf(folder))).toContain('new crop');
});

test('of recorders that force one id at once, one gets it', async () => {
  const folder = await savedRun(countingSteps(1));
  const results = await Promise.allSettled([1, 2, 3, 4].map(() => createRun({ ...placeOf(folder), force: true })));
  const refusals = results.flatMap((result) => (result.status === 'rejected' ? result.reason.message : []));
  expect(refusals).toEqual(Array(3).fill(expect.stringContaining('is being recorded')));
  for (const result of results) if (result.status === 'fulfilled') await result.value.close();
});

test('a lock file that is a link makes no file outside the run', async () => {
  const [folder, outside] = [await savedRun(countingSteps(1)), scratch()];
  writeFile(folder, '.compacting-old/new/rows', '');
  for (const name of ['.compacting-old.lock', '.compacting.lock'])
    fs.symlinkSync(path.join(outside, name), path.join(folder, name));
  await expect(compact(folder)).rejects.toThrow('.compacting.lock');
  expect(fs.readdirSync(outside)).toEqual([]);
});
