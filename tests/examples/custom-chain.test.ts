import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bdFlow, ROOT } from '../support/bd-flow.js';
import { pythonRun } from '../support/python-run.js';
import { editFile, parseLines } from '../support/scratch.js';

test('custom-chain.mjs prints the text-only steps without the ignored error', async () => {
  const args = ['examples/custom-chain.mjs', await pythonRun(), 'sensor'];
  const output = execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
  expect(output).toContain('Door is jammed');
  expect(output).not.toMatch(/sensor|step 2/);
});

test('ignore-errors.mjs works in --through', async () => {
  const run = await pythonRun();
  editFile(run, 'steps/step_001_after.json', (text) =>
    text.replace('"door sensor', '"analytics is down", "door sensor'),
  );
  const { stdout } = await bdFlow(['pipe', run, '--through', './examples/ignore-errors.mjs']);
  expect(parseLines(stdout)[0].between.events).toEqual([{ type: 'console_error', message: 'door sensor timed out' }]);
});

test.each(['ignore-errors.mjs', 'custom-chain.mjs', 'idle-toasts.mjs'])('the manual quotes %s as it is', (name) => {
  const example = fs.readFileSync(`${ROOT}/examples/${name}`, 'utf8');
  expect(fs.readFileSync(`${ROOT}/docs/operators.md`, 'utf8')).toContain(example);
});
