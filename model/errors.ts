/** A failure whose message is one line that names the cause. The command line prints it and exits with 1. */
export class BrowserDeltaError extends Error {
  override name = 'BrowserDeltaError';
}

/** A wrong call or bad input. The command line exits with 2. */
export class InputError extends BrowserDeltaError {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
