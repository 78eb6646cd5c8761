import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FlatState } from '../../../model/run.js';
import { createRun } from '../../../sinks/index.js';
import { MAX_QUEUED_WRITES, MAX_WAITING_WRITES, WriteQueue } from '../../../sinks/run-folder/write-queue.js';
import { countingSteps, observationSaying, savedRun } from '../../support/saved-steps.js';
import { readLines, scratch, writeFile } from '../../support/scratch.js';

const startUrl = 'http://shop.test/';

test('a stored state also has the flat lists of the Python format', async () => {
  const steps = countingSteps(1);
  steps[0].between.events.push({ type: 'network_error', method: 'POST', url: '/save', status: 503 });
  const folder = await savedRun(steps);
  expect(readLines(folder, 'steps/step_001_before.json')[0].network_errors).toEqual([]);
  expect(FlatState.parse(readLines(folder, 'steps/step_001_after.json')[0])).toMatchObject({
    text: ['Saved 1', 'Save'],
    interactive: [{ ref: 'e3', role: 'button', name: 'Save', bbox: { x: 8, y: 30, width: 50, height: 20 } }],
    network_errors: ['POST /save 503'],
    screenshot: 'steps/step_001_after.png',
  });
});

test.each(['json', 'png'])("an unchanged before is a hard link to the last after's %s", async (extension) => {
  const folder = await savedRun(countingSteps(2));
  const inode = (stem) => fs.statSync(path.join(folder, `steps/${stem}.${extension}`)).ino;
  expect(inode('step_002_before')).toBe(inode('step_001_after'));
});

test('a page that is as it was some steps ago takes no more room, unless its picture differs', async () => {
  const [first, second, third] = countingSteps(3);
  second.after = structuredClone(first.before);
  third.after = { state: structuredClone(first.before.state), image: { base64: 'AAAA' } };
  const folder = await savedRun([first, second, third]);
  const inodes = (stem) => ['json', 'png'].map((it) => fs.statSync(path.join(folder, `steps/${stem}.${it}`)).ino);
  expect(inodes('step_002_after')).toEqual(inodes('step_001_before'));
  expect(readLines(folder, 'steps/step_003_after.json')[0].screenshot).toBe('steps/step_003_after.png');
});

test("an observation's images become files, and its row only points to them", async () => {
  const folder = await savedRun(countingSteps(1), [observationSaying(1, 'ok', 'crop bytes')]);
  const [{ images }] = readLines(folder, 'compact_observations.jsonl');
  expect(images).toEqual([{ path: 'crops/step_001/crop_01.png', tokens: 9 }]);
  expect(fs.readFileSync(path.join(folder, images[0].path), 'utf8')).toBe('crop bytes');
});

test('a run is replaced only with force, and another folder never', async () => {
  const folder = await savedRun(countingSteps(1));
  const where = { runsDir: path.dirname(folder), runId: 'saved', startUrl };
  await expect(createRun(where)).rejects.toThrow('already exists');
  expect(readLines(folder, 'steps.jsonl')).toHaveLength(1);
  await (await createRun({ ...where, force: true })).close();
  expect(fs.readdirSync(path.join(folder, 'steps'))).toEqual([]);

  const notes = writeFile(where.runsDir, 'notes/todo.txt', 'keep');
  await expect(createRun({ ...where, runId: 'notes', force: true })).rejects.toThrow('is not a run');
  expect(fs.existsSync(notes)).toBe(true);
});

test.each(['', '.', '..', '../up', 'a\\b'])('the run id %j is refused', async (runId) => {
  await expect(createRun({ runsDir: scratch(), runId, startUrl })).rejects.toThrow('must be a plain folder name');
});

test('a step whose files cannot be written gets no row, nor does any after it, and close says why', async () => {
  const run = await createRun({ runsDir: scratch(), runId: 'blocked', startUrl });
  fs.mkdirSync(path.join(run.folder, 'steps/step_002_after.json'));
  await Promise.all(countingSteps(3).map(run.addTransition));
  await expect(run.close()).rejects.toThrow(`cannot write to ${run.folder}`);
  expect(readLines(run.folder, 'steps.jsonl').map(({ step }) => step)).toEqual([1]);
});

test('a writer is held up only once the queue is full', async () => {
  const queue = new WriteQueue('folder');
  let written = 0;
  const write = async () => void written++;
  for (let count = 0; count < MAX_WAITING_WRITES; count++) await queue.add(write);
  expect(written).toBe(0);
  await queue.add(write);
  expect(written).toBe(1);
  await queue.flush();
  expect(written).toBe(MAX_WAITING_WRITES + 1);
});

test('a writer that does not wait fails once the disk is far behind, so that memory stays bounded', async () => {
  const queue = new WriteQueue('runs/a');
  const stuck = () => new Promise<void>(() => {});
  for (let count = 0; count < MAX_QUEUED_WRITES; count++) queue.add(stuck).catch(() => {});
  await expect(queue.add(stuck)).rejects.toThrow('cannot write to runs/a: the disk has fallen 512 writes behind');
});
