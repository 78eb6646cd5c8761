import { expect, it, vi } from 'vitest';
import { ProbeRoster } from '../../../sources/browser/probe-roster.js';

const session = (): any => ({ send: vi.fn(async () => ({ result: {} })) });

it("goes back to a frame's own process when the context that it left behind is announced last", () => {
  const [own, parent] = [session(), session()];
  const roster = new ProbeRoster(() => {});
  roster.add({ session: own, frameId: 'frame', contextId: 1 });
  roster.add({ session: parent, frameId: 'frame', contextId: 7 });
  roster.remove((context) => context.session === parent);
  expect(roster.probes.get('frame')).toMatchObject({ session: own, contextId: 1 });
  expect(own.send.mock.lastCall[1].functionDeclaration).toContain('resend');
});

it('does not go back to an earlier document in the same process', () => {
  const [only, onGone] = [session(), vi.fn()];
  const roster = new ProbeRoster(onGone);
  for (const contextId of [1, 2]) roster.add({ session: only, frameId: 'frame', contextId });
  roster.remove(({ contextId }) => contextId === 2);
  expect(roster.probes.size).toBe(0);
  expect(onGone).toHaveBeenCalledTimes(2);
});
