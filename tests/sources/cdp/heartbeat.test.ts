import { TimeoutError } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { heartbeat } from '../../../sources/cdp/heartbeat.js';

test.each([
  ['pings until it is unsubscribed', '-(a|)', '', undefined, ['----^!', '--------^!', '------------^!']],
  ['fails when a ping goes unanswered', '-', '----------#', expect.any(TimeoutError), ['----^-----!']],
  ['fails when a ping does', '-#', '-----#', 'error', ['----^!']],
])('%s', (_, reply, output, error, pings) => {
  const scheduler = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  scheduler.run(({ cold, expectObservable, expectSubscriptions }) => {
    const reply$ = cold(reply);
    const beat$ = heartbeat(() => reply$, { everyMs: 4, patienceMs: 6 });
    expectObservable(beat$, '^--------------!').toBe(output, {}, error);
    expectSubscriptions(reply$.subscriptions).toBe(pings);
  });
});
