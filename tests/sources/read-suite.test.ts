import path from 'node:path';
import { expect, test } from 'vitest';
import { readSuites } from '../../sources/read-suite.js';
import { scratch, writeFile } from '../support/scratch.js';

async function runsOf(suite) {
  const folder = scratch();
  for (const run of ['runs/a', 'runs/7', 'suites/near']) writeFile(folder, `${run}/run.json`, {});
  writeFile(folder, 'suites/tasks/b.json', { start_url: 'gone.html', actions: [], goal: 'Buy' });
  const entries = await readSuites([writeFile(folder, 'suites/suite.json', suite)], path.join(folder, 'runs'));
  return entries.map((entry) => [path.relative(folder, entry.folder), entry.goal].filter(Boolean).join(': '));
}

test.each([
  [
    ['a', 'near', 'missing', 7],
    ['runs/a', 'suites/near', 'runs/missing', 'runs/7'],
  ],
  [{ runs: ['..\\runs\\a', ' a '], tasks: ['tasks\\b.json'] }, ['runs/a', 'runs/b: Buy']],
  [{ name: 'nightly', tasks: [{ id: 'a', goal: 'Sell' }, { run_id: 7 }] }, ['runs/a: Sell', 'runs/7']],
  [{ id: 'a', start_url: 'x', actions: [] }, ['runs/a']],
  [Buffer.from('\ufeff{\r\n"runs": ["a"]\r\n}\r\n', 'utf16le'), ['runs/a']],
])('%j', async (suite, expected) => {
  expect(await runsOf(suite)).toEqual(expected);
});

test.each([
  [{ taks: ['a'] }, 'suite.json:2: taks: unknown key: did you mean "tasks"?'],
  [{ runs: 'a' }, 'suite.json:2: runs: expected array'],
  [{ runs: ['a', true] }, 'suite.json:4: runs[1]: expected a run, a task file or a task'],
  [[{ goal: 'Buy' }], 'suite.json:2: id: missing'],
  [[{ id: '../a' }], 'must be a plain folder name'],
  [[], 'the suite lists no runs'],
  [['suite.json'], 'the suite lists itself'],
  [{ title: 'x' }, 'expected a task, a list of runs or tasks'],
])('%j is refused', async (suite, message) => {
  await expect(runsOf(suite)).rejects.toThrow(message);
});
