import { BrowserDeltaError, messageOf } from '../../model/errors.js';

export function writeFailure(folder: string, cause: unknown): BrowserDeltaError {
  return new BrowserDeltaError(`cannot write to ${folder}: ${messageOf(cause)}`, { cause });
}

/** Whether the operating system refused a call, as opposed to a fault in a program. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

export function isOutOfSpace(error: unknown): boolean {
  return isSystemError(error) && ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(error.code ?? '');
}
