import { TestScheduler } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { stepsDue } from '../../../operators/settle/steps-due.js';
import { frameAt } from '../../../src/tail/frame-at.js';

const ACTIVITY = {
  a: { inputs: 1, busy: false, quietMs: 3 },
  w: { inputs: 1, busy: true, quietMs: 3 },
  b: { inputs: 2, busy: false, quietMs: 3 },
  t: { inputs: 2, busy: false, quietMs: 5 },
  x: undefined,
};

test.each([
  ['a still page is due after its quiet time', 'a---x', '---q'],
  ['each sign of life starts the quiet again', 'a-a---x', '-----q'],
  ['an unfinished gesture waits longer', 'a-t-----x', '-------q'],
  ['a step that an input has closed is not due', 'a-x', ''],
  ['pending work holds it, and then it must be quiet again', 'aw---a---x', '--------q'],
  ['a page that never rests is taken as it is', 'a-a-a-a-ax', '-------r'],
  ['work that never ends meets the cap', 'w------------x', '------------c'],
  ['a new input starts the cap again', 'w---------b---x', '-------------q'],
  ['ending drops what was due', 'a-|', '--|'],
  ['a failure is passed on', 'a-#', '--#'],
])('%s', (_, input, output) => {
  new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run(({ cold, expectObservable }) => {
    const due$ = cold(input, ACTIVITY).pipe(stepsDue({ capMs: 12, restlessMs: 7 }));
    expectObservable(due$).toBe(output, { q: 'quiet', r: 'restless', c: 'cap' });
  });
});

test.each([
  ['between the last change and the input', 1000, 1020, true],
  ['from before the last change', 1000, 990, false],
  ['from after the input', 1000, 1510, false],
  ['when the last change was not yet drawn', undefined, 1020, false],
  ['when a newer one may be on its way', 1450, 1460, false],
  ['with no time on it', 1000, undefined, false],
])('a frame %s', (_, changeDrawnAt, drawnAt, isUsed) => {
  const image = { base64: '' };
  expect(frameAt({ drawnAt: changeDrawnAt, time: 1500 }, { image, drawnAt })).toBe(isUsed ? image : undefined);
});
