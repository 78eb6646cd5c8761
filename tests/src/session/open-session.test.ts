import { concatMap, filter, tap } from 'rxjs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { defaultChain, domDiff } from '../../../operators/index.js';
import { InputError, openSession } from '../../../src/index.js';
import { startSite } from '../../support/live.js';

let site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.close());

async function open(options = {}) {
  const session = await openSession({ url: site.add('<button onclick="this.textContent++">0</button>'), ...options });
  onTestFinished(() => session.close());
  return session;
}
const CLICK = { type: 'click', target: 'css=button' } as const;

it('gives a keyframe and then deltas, in the order of the calls, on shared streams that end with it', async () => {
  let runs = 0;
  const counted = tap(() => runs++);
  const session = await open({ through: [counted, ...defaultChain()] });
  const seen = { first: [], second: [], events: new Set(), ended: false } as any;
  session.observations$.subscribe({
    next: ({ step }) => seen.first.push(step),
    complete: () => Object.assign(seen, { ended: true }),
  });
  session.observations$.subscribe(({ step }) => seen.second.push(step));
  session.events$.subscribe(({ type }) => seen.events.add(type));

  const observations = await Promise.all([session.observe(), session.act(CLICK), session.act(CLICK)]);
  await expect(session.act({ type: 'clik' } as any)).rejects.toThrow(InputError);
  await expect(session.act({ type: 'click' })).rejects.toThrow('needs target or point');
  await session.close();

  expect(observations.map((it) => it?.kind)).toEqual(['keyframe', 'delta', 'delta']);
  expect(observations[2]?.llm_observation).toContain('"2"');
  expect(seen).toMatchObject({ first: [1, 2, 3], second: [1, 2, 3], ended: true });
  expect([...seen.events]).toEqual(expect.arrayContaining(['action_started', 'patch', 'action_ended', 'checkpoint']));
  expect(runs).toBe(3);
  await expect(session.act(CLICK)).rejects.toThrow('the session is closed');
});

it('returns when an operator drops the step, and waits for one that is only slow', async () => {
  const slow = concatMap((it) => new Promise((resolve) => setTimeout(resolve, 100, it)));
  const session = await open({ through: [...defaultChain(), slow, filter(({ step }: any) => step !== 1)] });
  expect(await session.act(CLICK)).toBeUndefined();
  expect((await session.act(CLICK))?.step).toBe(2);
});

it('rejects a chain without compact', async () => {
  const session = await open({ through: [domDiff()] });
  await expect(session.act(CLICK)).rejects.toThrow('must include compact');
});

it('names an address that cannot be opened', async () => {
  const gone = await startSite();
  const url = gone.add('');
  gone.close();
  await expect(openSession({ url })).rejects.toThrow(`cannot open "${url}": net::ERR_CONNECTION_REFUSED`);
});
