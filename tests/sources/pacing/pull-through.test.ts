import { Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { bufferCount, concatMap, delay, filter, map, mergeAll, NEVER, pipe, retry, take, tap, toArray } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { oneForOne } from '../../../model/pacing.js';
import { toJsonl } from '../../../sinks/index.js';
import { fromRun } from '../../../sources/index.js';
import { pullThrough } from '../../../sources/pacing/pull-through.js';
import { countingSteps, savedRun } from '../../support/saved-steps.js';
import { collect } from '../../support/scratch.js';

const STEPS = [1, 2, 3, 4, 5, 6, 7];

function countedSource() {
  const source = { read: 0, closed: false, [Symbol.asyncIterator]: steps };
  async function* steps() {
    try {
      while (source.read < STEPS.length) yield ++source.read;
    } finally {
      source.closed = true;
    }
  }
  return source;
}

const slowly = () =>
  concatMap(async (step: any) => {
    await nextTurn();
    await sleep(1);
    return step;
  });
const isEven = (step: any) => step % 2 === 0;

/** Gives a source that is wrongly running ahead every chance to do so. */
async function manyTurns() {
  for (let turn = 0; turn < 500; turn++) await nextTurn();
}

test.each([
  ['awaits', [slowly(), slowly()], STEPS],
  ['is counted', [oneForOne(slowly()), oneForOne(slowly())], STEPS],
  ['is counted in part', [oneForOne(slowly()), filter(isEven), oneForOne(slowly()), slowly()], [2, 4, 6]],
  ['uses a timer', [delay(2)], STEPS],
  ['drops steps', [filter(isEven), slowly()], [2, 4, 6]],
  ['drops steps after awaiting', [pipe(slowly(), filter(isEven)), slowly()], [2, 4, 6]],
])('a chain that %s has one step in it at a time', async (_name, chain: any, expected) => {
  const source = countedSource();
  const noteRead = map((step) => ({ step, read: source.read }));
  expect(await collect(pullThrough(source, [...chain, noteRead]))).toEqual(
    expected.map((step) => ({ step, read: step })),
  );
});

test('a chain that buffers is given the steps that it waits for, and no more', async () => {
  const source = countedSource();
  const chain = [bufferCount(3), mergeAll(), slowly(), map(() => source.read)];
  expect(await collect(pullThrough(source, chain))).toEqual([3, 3, 3, 6, 6, 6, 7]);
  expect(await collect(pullThrough(countedSource(), [slowly(), toArray()]))).toEqual([STEPS]);
});

test('a stalled operator stops the source until it goes on', async () => {
  const source = countedSource();
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const results = collect(pullThrough(source, [concatMap((step) => gate.then(() => step))]));
  await manyTurns();
  expect(source.read).toBe(1);
  release();
  expect(await results).toEqual(STEPS);
});

test('a stalled sink stops a run folder from being read on', async () => {
  let read = 0;
  let firstWrite;
  const stalled = new Promise<() => void>((resolve) => {
    firstWrite = resolve;
  });
  const sink = new Writable({ write: (_chunk, _encoding, done) => (read === 1 ? firstWrite(done) : done()) });
  const steps = fromRun(await savedRun(countingSteps(20))).through([tap(() => read++), slowly()]);
  const written = toJsonl(steps, sink);
  const resume = await stalled;
  await manyTurns();
  expect(read).toBe(1);
  resume();
  await written;
  expect(read).toBe(20);
});

test('a chain that ends or fails closes the source', async () => {
  const ended = countedSource();
  expect(await collect(pullThrough(ended, [slowly(), take(2)]))).toEqual([1, 2]);
  expect(ended).toMatchObject({ read: 2, closed: true });

  const failed = countedSource();
  await expect(collect(pullThrough(failed, [concatMap(() => Promise.reject(new Error('no')))]))).rejects.toThrow('no');
  expect(failed).toMatchObject({ read: 1, closed: true });
});

test('a counted operator that is subscribed again after an error owes nothing for the step that failed', async () => {
  const failsOnOdd = oneForOne(concatMap(async (step) => (isEven(step) ? step : Promise.reject(new Error('odd')))));
  expect(await collect(pullThrough(countedSource(), [failsOnOdd, retry()]))).toEqual([2, 4, 6]);
});

test('what a counted operator leaves running is not taken for the work of the one before it', async () => {
  const leavesPromise = oneForOne(tap(() => void new Promise(() => {})));
  const warn = vi.spyOn(process, 'emitWarning');
  const chain = [bufferCount(3), leavesPromise];
  expect(await collect(pullThrough(countedSource(), chain, AbortSignal.abort()))).toEqual([[1, 2, 3], [4, 5, 6], [7]]);
  expect(warn).not.toHaveBeenCalled();
});

test.each([
  [undefined, 'did not finish its step within 120 s'],
  [AbortSignal.abort(), 'closed before its last step was observed'],
])('a counted operator that hangs is a failure, and not a dropped step', async (closing, message) => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 4000));
  const source = countedSource();
  await expect(collect(pullThrough(source, [oneForOne(concatMap(() => NEVER))], closing))).rejects.toThrow(message);
  expect(source).toMatchObject({ read: 1, closed: true });
});
