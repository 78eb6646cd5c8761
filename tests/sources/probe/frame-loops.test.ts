import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { FrameLoops, type FrameRun } from '../../../sources/probe/causes/frame-loops.js';
import { marbles } from '../../../src/testing/index.js';

const VERDICTS = { w: 'awaited', u: 'unawaited', e: 'endless' };

/** Each letter is a frame of one loop, which may be quiet for four. `s` starts it, `d` draws, and `q` does not. */
test.each([
  ['a quiet loop is waited for as long as a timer', 'sqqqqq', 'wwwwee'],
  ['and the next time not at all', 'sqqqqsqq', 'wwwweuuu'],
  ['one that draws is waited for throughout', 'sdqqdqqd', 'wwwwwwww'],
  ['one that has always ended in time is waited for again', 'sqqqsqqq', 'wwwwwwww'],
  ['an endless one is given twice its longest pause', 'sdqqqqsqq', 'wwwwwewwu'],
  ['also if it had been left by then', 'sqqqqsdsqq', 'wwwweuwwwu'],
])('%s', (_, frames, verdicts) => {
  marbles(({ cold, expectObservable }) => {
    const loops = new FrameLoops(4);
    let run: FrameRun | undefined;
    const frame = (letter: string, now: number): string => {
      run = loops.runOf('here', letter === 's' ? undefined : run, now);
      if (letter === 'd') loops.noteEffect(run, now);
      return loops.verdictOn(run, now);
    };
    expectObservable(cold(frames).pipe(map(frame))).toBe(verdicts, VERDICTS);
  });
});

test('a frame that another place asks for begins a run of its own', () => {
  const loops = new FrameLoops(4);
  const first = loops.runOf('here', undefined, 0);
  expect([loops.runOf('here', first, 9), loops.runOf('there', first, 9)].map(({ since }) => since)).toEqual([0, 9]);
});
