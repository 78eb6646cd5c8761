import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { replaceObservations } from '../../../sinks/index.js';
import { countingSteps, observationSaying, savedRun } from '../../support/saved-steps.js';
import { readLines } from '../../support/scratch.js';

const LIVE = [observationSaying(1, 'first', 'live crop'), observationSaying(2, 'second')];
const liveRun = () => savedRun(countingSteps(2), LIVE);
const replace = (folder, observations) => replaceObservations(folder, Readable.from(observations));

function contentsOf(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, String(name)));
  return Object.fromEntries(files.map((file) => [file, fs.statSync(file).isFile() && fs.readFileSync(file, 'utf8')]));
}

test('the same observations leave the run exactly as it was', async () => {
  const folder = await liveRun();
  const before = contentsOf(folder);
  await replace(folder, LIVE);
  expect(contentsOf(folder)).toEqual(before);
});

test('a failure half way leaves the run exactly as it was', async () => {
  const folder = await liveRun();
  const before = contentsOf(folder);
  async function* failing() {
    yield observationSaying(1, 'other', 'other crop');
    throw new Error('broken');
  }
  await expect(replaceObservations(folder, failing())).rejects.toThrow('broken');
  expect(contentsOf(folder)).toEqual(before);
});

test.each([
  ['text', [observationSaying(1, 'reworded'), LIVE[1]]],
  ['image', [observationSaying(1, 'first', 'other crop'), LIVE[1]]],
  ['number of steps', [LIVE[0]]],
])('live observations are kept for good when the %s changes', async (_what, changed) => {
  const folder = await liveRun();
  expect(await replace(folder, changed)).toEqual({ liveFolder: path.join(folder, 'live') });
  await replace(folder, [observationSaying(1, 'third time')]);

  const kept = readLines(folder, 'live/compact_observations.jsonl');
  expect(kept.map((row) => row.llm_observation)).toEqual(['first', 'second']);
  expect(kept[0].crop_paths).toEqual([kept[0].images[0].path]);
  expect(fs.readFileSync(path.join(folder, kept[0].crop_paths[0]), 'utf8')).toBe('live crop');
  expect(readLines(folder, 'compact_observations.jsonl')).toMatchObject([{ llm_observation: 'third time' }]);
  expect(fs.existsSync(path.join(folder, 'crops'))).toBe(false);
});

test('observations that no agent was shown are simply replaced', async () => {
  const folder = await savedRun(countingSteps(1));
  await replace(folder, [observationSaying(1, 'one')]);
  await replace(folder, [observationSaying(1, 'two')]);
  expect(fs.existsSync(path.join(folder, 'live'))).toBe(false);
});
