import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { bdFlow, startBdFlow } from '../../support/bd-flow.js';
import { pythonRun } from '../../support/python-run.js';
import { countingSteps, savedRun } from '../../support/saved-steps.js';
import { parseLines, readLines, scratch, writeFile } from '../../support/scratch.js';

describe('compact', () => {
  test('tells what changed in a Python run, and not the controls whose refs only shifted', async () => {
    const run = await pythonRun();
    const { stdout, status } = await bdFlow(['compact', run, '--no-ocr']);
    expect(status).toBe(0);
    expect(stdout.trimEnd().split('\n')).toEqual([
      expect.stringMatching(/^step 1: text_only, \d+\.\d\d% saved, confidence [01]\.\d\d - .+/),
      expect.stringMatching(/^step 2: crop_with_context, /),
      expect.stringMatching(/^total: 2 steps, \d+ compact tokens, \d+ baseline tokens, \d+\.\d\d% saved$/),
    ]);
    const [first, second] = readLines(run, 'compact_observations.jsonl');
    for (const said of ['Door is jammed', 'Kiln is cold', 'door sensor timed out']) {
      expect(first.llm_observation).toContain(said);
    }
    expect(first.llm_observation).not.toContain('Draw curve');
    expect(fs.existsSync(path.join(run, second.crop_paths[0]))).toBe(true);
  });

  test('goes on after a bad run, and exits with 2', async () => {
    const good = await savedRun(countingSteps(2, { images: false }));
    const { stdout, stderr, status } = await bdFlow(['compact', 'no-such-run', good, '--json']);
    expect({ stderr, status }).toEqual({ stderr: 'bd-flow: no-such-run: no such run folder\n', status: 2 });
    expect(parseLines(stdout)).toMatchObject([{ run: good, steps: 2 }]);
  });

  test('refuses a chain that gives no observations', async () => {
    const { stderr, status } = await bdFlow(['compact', await pythonRun(), '--through', 'dom-diff']);
    expect({ stderr, status }).toEqual({ stderr: 'bd-flow: the chain must include compact\n', status: 2 });
  });
});

describe('pipe', () => {
  test("flags override the run's settings, and the others hold", async () => {
    const run = await savedRun(countingSteps(1), [], { settings: { model: 'gpt-4o', ocr: false } });
    const { stdout } = await bdFlow(['pipe', run, '--through', 'dom-diff', '--max-tokens', '70']);
    expect(parseLines(stdout)[0].settings).toEqual({ model: 'gpt-4o', max_tokens: 70, ocr: false });
  });

  test('a closed pipe ends it quietly', async () => {
    const child = startBdFlow(['pipe', await savedRun(countingSteps(200)), '--through', 'dom-diff']);
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  });

  test.each([
    ['dom-dif', /unknown operator "dom-dif": did you mean "dom-diff"\?/],
    ['./gone.mjs', /gone.mjs: no such file/],
    ['./plain.mjs', /must be a function that returns an operator/],
    ['route', /route needs \S+ earlier in the chain/],
  ])('--through %s is refused in one line', async (through, message) => {
    const cwd = scratch();
    writeFile(cwd, 'plain.mjs', 'export default 5');
    const { stderr, status } = await bdFlow(['pipe', await pythonRun(), '--through', through], { cwd });
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(message)]);
    expect(status).toBe(2);
  });
});
