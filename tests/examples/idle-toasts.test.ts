import { test } from 'vitest';
import idleToasts from '../../examples/idle-toasts.mjs';
import { events, marbles } from '../../src/testing/index.js';

const patch = (role: string, name: string, more = {}) => ({
  type: 'patch',
  document: 'd',
  nodes: [
    { id: '2', fields: { role }, children: ['3'], added_to: '1' },
    { id: '3', fields: { role: 'text', name }, added_to: '2' },
  ],
  removed: [],
  idle: true,
  news: true,
  time: 0,
  ...more,
});

test("tells of a toast on an idle page, and not of an action's, a ticker's, a list's or one that goes", () => {
  const values = {
    a: patch('status', 'Saved', { idle: false }),
    n: patch('status', '12:01', { news: false }),
    l: patch('listitem', 'Order 7'),
    g: patch('status', '', { nodes: [{ id: '2', fields: { role: 'status' }, children: [] }], removed: ['3'] }),
    f: events.frame(),
    t: patch('alert', 'Connection lost'),
  };
  marbles(({ cold, expectObservable }) => {
    expectObservable(cold('a-n-l-t-g-f|', values).pipe(idleToasts())).toBe('------t----|', { t: 'Connection lost' });
  });
});
