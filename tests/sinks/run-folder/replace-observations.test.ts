import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import stubborn from 'stubborn-fs';
import { expect, test, vi } from 'vitest';
import { replaceObservations } from '../../../sinks/index.js';
import { contentsOf } from '../../support/folder-contents.js';
import { countingSteps, observationSaying, savedRun } from '../../support/saved-steps.js';
import { readLines, scratch } from '../../support/scratch.js';

const LIVE = [observationSaying(1, 'first', 'live crop'), observationSaying(2, 'second')];
const liveRun = () => savedRun(countingSteps(2), LIVE);
const replace = (folder, observations) => replaceObservations(folder, Readable.from(observations));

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

test('at every moment of a replacement, each stored row has its image', async () => {
  const folder = await savedRun(countingSteps(2), LIVE);
  const isWhole = () =>
    readLines(folder, 'compact_observations.jsonl').every(({ crop_paths }) =>
      crop_paths.every((crop) => fs.existsSync(path.join(folder, crop))),
    );
  const moments: boolean[] = [];
  const watched =
    (real) =>
    async (...args) => {
      await real(...args);
      moments.push(isWhole());
    };
  const { rm, rename } = fs.promises;
  vi.spyOn(fs.promises, 'rm').mockImplementation(watched(rm));
  const renames = vi.spyOn(stubborn.retry, 'rename').mockReturnValue(watched(rename));
  await replace(folder, [observationSaying(1, 'one', 'other'), observationSaying(2, 'two')]);
  await replace(folder, [observationSaying(1, 'one'), observationSaying(2, 'two', 'another')]);
  expect(renames).toHaveBeenCalled();
  expect(new Set(moments)).toEqual(new Set([true]));
  expect(fs.readdirSync(path.join(folder, 'crops'))).toEqual(['step_002']);
});

test('a crops folder that is a link is neither written through nor copied from', async () => {
  const folder = await savedRun(countingSteps(1), [observationSaying(1, 'old', 'private')]);
  const outside = path.join(scratch(), 'crops');
  fs.renameSync(path.join(folder, 'crops'), outside);
  fs.symlinkSync(outside, path.join(folder, 'crops'), 'junction');
  const before = contentsOf(outside);
  await replace(folder, [observationSaying(1, 'new', 'fresh')]);
  expect(contentsOf(outside)).toEqual(before);
  expect(Object.values(contentsOf(folder))).not.toContain('private');
});
