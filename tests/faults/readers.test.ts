import { once } from 'node:events';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { tap } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { toJsonl } from '../../sinks/index.js';
import { fromRun } from '../../sources/index.js';
import { UnpacedOutput } from '../../src/cli/unpaced-output.js';
import { compactedSteps, projectWith } from '../src/jobs/many-runs.js';
import { startBdFlow } from '../support/bd-flow.js';
import { countingSteps, savedRun } from '../support/saved-steps.js';

test.each([['compact'], ['eval']])('%s finishes its runs quietly when stdout is closed', async (command) => {
  const { cwd, runs } = await projectWith(['a', 'b', 'c']);
  const child = startBdFlow([command, ...runs, '--jobs', '2', ...(command === 'eval' ? ['--goal', 'Save'] : [])], {
    cwd,
  });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  if (command === 'compact') expect(compactedSteps(cwd, 'runs/c')).toEqual([1, 2]);
});

test('a slow sink is never more than a step behind the reader', async () => {
  const read = vi.fn();
  const leads: number[] = [];
  const slow = new Writable({
    write(_chunk, _encoding, done) {
      setTimeout(() => {
        leads.push(read.mock.calls.length - leads.length);
        done();
      }, 10);
    },
  });
  await toJsonl(fromRun(await savedRun(countingSteps(20))).through([tap(read)]), slow);
  expect(leads).toEqual(Array(20).fill(1));
});

test('steps that cannot wait for a stalled reader are counted, and not kept', () => {
  const [stream, warn] = [{ writableLength: 2 ** 24 }, vi.fn()];
  const output = new UnpacedOutput(stream, warn);
  expect([output.admits(), output.admits()]).toEqual([false, false]);
  stream.writableLength = 0;
  expect([output.admits(), output.admits()]).toEqual([true, true]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/not printed.*: 2$/)]]);
});
