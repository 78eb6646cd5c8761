import { expect, onTestFinished, test, vi } from 'vitest';
import { loadEnvFile } from '../../../src/cli/env-file.js';
import { scratch, writeFile } from '../../support/scratch.js';

function load(content) {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    stderr.mockRestore();
    delete process.env.BD_SAMPLE;
  });
  loadEnvFile(writeFile(scratch(), '.env', content));
  return { value: process.env.BD_SAMPLE, said: stderr.mock.calls.join('') };
}

test.each([
  ['BD_SAMPLE\t=\tkey\t\r', 'key'],
  ['BD_SAMPLE=\t"a b"', 'a b'],
  ['export BD_SAMPLE=key # note', 'key'],
  ['SET BD_SAMPLE=key', 'key'],
  ['$env:BD_SAMPLE = "key"', 'key'],
  [String.raw`BD_SAMPLE="C:\new\chrome.exe"`, String.raw`C:\new\chrome.exe`],
  ['BD_SAMPLE="two\nlines"', 'two\nlines'],
])('%j', (content, value) => {
  expect(load(content)).toEqual({ value, said: '' });
});

test('a line with no "=" is named but not shown, and does not swallow the next', () => {
  expect(load('# keys\nOPENAI_API_KEY: sk-made-up\n\n# next\nBD_SAMPLE=kept\n')).toEqual({
    value: 'kept',
    said: expect.stringMatching(/\.env:2: skipped: expected NAME=value\n$/),
  });
});
