import { PassThrough, Writable } from 'node:stream';
import { WriteStream } from 'node:tty';
import { of } from 'rxjs';
import { expect, test } from 'vitest';
import { toJsonl, toTerminal } from '../../sinks/index.js';
import { formatObservation } from '../../sinks/terminal.js';
import { observationSaying } from '../support/saved-steps.js';

const failingWith = (code) =>
  new Writable({ write: (_chunk, _encoding, done) => done(Object.assign(new Error(code), { code })) });

test('page text cannot put escape codes on the terminal', async () => {
  const stream = new PassThrough();
  await toTerminal(of(observationSaying(1, 'ok\n+ "\u001b[2J\u009b"', 'crop')), stream);
  expect(String(stream.read())).toBe(
    'step 1: text_only, 91.34% saved, confidence 0.95\n  ok\n  + "\\u{1b}[2J\\u{9b}"\n  [crops/step_001/crop_01.png]\n',
  );
  await toJsonl(of('\u001b\u009b'), stream);
  expect(String(stream.read())).toBe('"\\u001b\\u009b"\n');
});

test('a terminal gets colour', () => {
  const terminal = Object.assign(Object.create(WriteStream.prototype), { hasColors: () => true });
  expect(formatObservation(observationSaying(1, '+ "New"'), terminal)).toContain('\u001b[32m+ "New"\u001b[39m');
});

test('a closed pipe ends the output quietly, and a full disk does not', async () => {
  await expect(toJsonl(of(1, 2), failingWith('EPIPE'))).resolves.toBeUndefined();
  await expect(toJsonl(of(1, 2), failingWith('ENOSPC'))).rejects.toThrow('cannot write the output: ENOSPC');
});
