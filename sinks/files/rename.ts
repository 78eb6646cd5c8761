import stubborn from 'stubborn-fs';

const RETRY_FOR_MS = 5000;

/** On Windows a rename fails for as long as a virus scanner or an indexer has the file open. */
export function rename(from: string, to: string): Promise<void> {
  return stubborn.retry.rename({ timeout: RETRY_FOR_MS })(from, to);
}
