import { constants } from 'node:os';
import { failWith } from './report.js';

/** npm passes on a Ctrl-C that the terminal has already sent to the whole group, so one key press can arrive twice. */
const ECHO_MS = 500;

/** Runs work that can wind down. The first Ctrl-C aborts its signal, and a later one ends the process at once. */
export async function interruptibly(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  let firstAt: number | undefined;
  const interrupt = (name: (typeof names)[number]): void => {
    failWith(128 + constants.signals[name]);
    firstAt ??= performance.now();
    if (performance.now() - firstAt > ECHO_MS) process.exit();
    controller.abort();
  };
  for (const name of names) process.on(name, interrupt);
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    for (const name of names) process.off(name, interrupt);
  }
}
