import { TestScheduler } from 'rxjs/testing';
import { expect, it } from 'vitest';
import { whileAtRest } from '../../../sources/browser/screencast.js';

it('casts from a moment after a step until the next action, and not between two quick actions', () => {
  new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run(
    ({ hot, cold, expectObservable, expectSubscriptions }) => {
      const resting$ = hot('r 49ms a 9ms r 119ms r 19ms a', { r: true, a: false });
      const frames$ = cold('f 29ms f 29ms f');
      expectObservable(whileAtRest(resting$, frames$)).toBe('160ms f 29ms f');
      expectSubscriptions(frames$.subscriptions).toBe('160ms ^ 39ms !');
    },
  );
});
