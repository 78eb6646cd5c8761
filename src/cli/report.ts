import { BrowserDeltaError, InputError } from '../../model/errors.js';
import { printable } from '../../model/text.js';

/** One line on stderr. */
export function progress(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function warn(message: string): void {
  progress(`bd-flow: warning: ${message}`);
}

/** The process ends with the gravest status that was set. */
export function failWith(status: number): void {
  process.exitCode = Math.max(status, Number(process.exitCode ?? 0));
}

/** Prints one line that names the cause, and sets the exit status: 2 for bad input, else 1. */
export function reportFailure(error: unknown): void {
  progress(`bd-flow: ${error instanceof BrowserDeltaError ? error.message : unforeseen(error)}`);
  if (process.env.BD_DEBUG) console.error(error);
  failWith(error instanceof InputError ? 2 : 1);
}

/** It may come from a user's operator, so say where it was thrown. */
function unforeseen(error: unknown): string {
  const [message] = String(error).split('\n');
  const origin = error instanceof Error ? /^\s+(at .+)$/m.exec(error.stack ?? '')?.[1] : undefined;
  return [message, origin, '(BD_DEBUG=1 prints the stack)'].filter(Boolean).join(' ');
}
