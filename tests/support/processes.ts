import { execFileSync } from 'node:child_process';
import { vi } from 'vitest';

/** The running processes that have `text` in their command line. */
export function processesNaming(text: string) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'stat=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return table.split('\n').filter((row) => row.includes(text) && !row.trim().startsWith('Z'));
}

/** Gathers what a stream says, and can wait until that matches. */
export function listenTo(stream) {
  const heard = {
    text: '',
    until: (pattern: RegExp) =>
      vi
        .waitUntil(() => pattern.exec(heard.text), { timeout: 120_000, interval: 5 })
        .catch((cause) => {
          throw new Error(`never heard ${pattern} in: ${heard.text}`, { cause });
        }),
  };
  stream.setEncoding('utf8').on('data', (chunk) => {
    heard.text += chunk;
  });
  return heard;
}
