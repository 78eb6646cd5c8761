import { deepStrictEqual } from 'node:assert';
import { type RunHelpers, TestScheduler } from 'rxjs/testing';

/** Runs a marble test in virtual time, where one character is a millisecond. It throws, so any test runner will do. */
export function marbles<Result>(test: (helpers: RunHelpers) => Result): Result {
  return new TestScheduler(deepStrictEqual).run(test);
}
