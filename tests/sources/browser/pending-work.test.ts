import { map } from 'rxjs';
import { test } from 'vitest';
import { pendingWork, type WorkChange } from '../../../sources/browser/pending-work.js';
import { marbles } from '../../../src/testing/index.js';

const start = (key: string, more = {}): WorkChange => ({ type: 'start', key, kind: 'request', detail: key, ...more });

/** A small letter starts a piece of work, and its capital ends it. */
const changes: Record<string, WorkChange> = {
  a: start('a'),
  b: start('b'),
  A: { type: 'end', key: 'a' },
  B: { type: 'end', key: 'b' },
  e: start('a', { patienceMs: 4 }),
  p: start('b', { path: '/poll' }),
  '[': { type: 'step', isOpen: true },
  ']': { type: 'step', isOpen: false },
  c: { type: 'clear', except: ['b'] },
};

test.each([
  ['gives all that is open at each change', 'a-b-A-B|', 'a-2-b-0|'],
  ['is silent when what ends was not open', 'A-a-B-A|', '--a---0|'],
  ['takes nothing that starts between steps', ']a[-b-A|', '----b--|'],
  ['lets work end after its step', 'a-]-A|', 'a---0|'],
  ['leaves out a path that is polled between steps', ']p[-p-a|', '------a|'],
  ['waits for the same path when it is not', '--p-B|', '--b-0|'],
  ['gives up on what was announced and never came', 'e|', 'a---(0|)'],
  ['does not give up once it has come', 'e-a----A|', 'a-a----0|'],
  ['clears all but what is excepted', 'a-b-c|', 'a-2-b|'],
])('pendingWork %s', (_, input, output) => {
  marbles(({ cold, expectObservable }) => {
    const open$ = cold(input, changes).pipe(
      pendingWork(),
      map((work) => work.map(({ detail }) => detail).join('')),
    );
    expectObservable(open$).toBe(output, { a: 'a', b: 'b', 2: 'ab', 0: '' });
  });
});
