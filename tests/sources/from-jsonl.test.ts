import { PassThrough, Readable } from 'node:stream';
import { from } from 'rxjs';
import { expect, test } from 'vitest';
import { toJsonl } from '../../sinks/index.js';
import { fromJsonl } from '../../sources/index.js';
import { countingSteps } from '../support/saved-steps.js';
import { collect } from '../support/scratch.js';

const read = (text: string) => collect(fromJsonl(Readable.from([text])).through([]));

test('transitions come back as written, each starting from the same object that the last ended with', async () => {
  const steps = countingSteps(3).map((step) => ({ ...step, mine: { score: step.step } }));
  const wire = new PassThrough();
  const received = collect(fromJsonl(wire).through([]));
  await toJsonl(from(steps), wire);
  wire.end();
  const [first, second] = await received;
  expect(await received).toEqual(steps);
  expect(second.before).toBe(first.after);
});

test('a bad record names its line and field', async () => {
  const [step] = countingSteps(1);
  const lines = [step, { ...step, result: { ok: 'perhaps' } }].map((record) => JSON.stringify(record));
  await expect(read(lines.join('\n\n'))).rejects.toThrow('stdin:3: result.ok: expected boolean, found "perhaps"');
  await expect(read('hello')).rejects.toThrow('stdin:1: not valid JSON');
  await expect(read('{"format_version":2}\n')).rejects.toThrow('stdin:1: format_version: this is version 2');
});
