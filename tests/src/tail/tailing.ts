import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { startBdFlow } from '../../support/bd-flow.js';

/** A running `bd-flow tail`. Tests wait for what it prints, and never for time to pass. */
export function startTail(args: string[], options = {}) {
  const child = startBdFlow(args, options);
  const closed = once(child, 'close');
  const [out, err]: string[][] = [[], []];
  createInterface(child.stdout).on('line', (line) => out.push(line));
  createInterface(child.stderr).on('line', (line) => err.push(line));
  const until = (read: () => unknown) => expect.poll(read, { timeout: 120_000, interval: 20 });
  const tail = {
    out,
    err,
    closed,
    until,
    rows: () => out.map((line) => JSON.parse(line)),
    /** A loaded machine may deliver a step's last changes in a `wait` of their own. */
    steps: () => tail.rows().filter(({ action }) => action.type !== 'wait'),
    printed: (words: string) => until(() => [...out, ...err].join('\n')).toContain(words),
    /** Does something, and gives the step that it becomes. */
    async step(act: () => unknown) {
      const count = tail.steps().length;
      await act();
      await until(() => tail.steps().length).toBeGreaterThan(count);
      return tail.steps()[count];
    },
    async stop() {
      child.kill('SIGINT');
      return (await closed)[0];
    },
  };
  return tail;
}

export async function attachedTail(args: string[], options = {}) {
  const tail = startTail(args, options);
  await tail.printed('attached to 127.0.0.1');
  await tail.until(() => tail.out.length).toBeGreaterThan(0);
  return tail;
}
