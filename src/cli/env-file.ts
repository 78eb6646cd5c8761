import fs from 'node:fs';
import { parseEnv } from 'node:util';
import { InputError, messageOf } from '../../model/errors.js';
import { decodeText } from '../../model/input/decode.js';
import { warn } from './report.js';

/** What people paste along from a shell. */
const SHELL_PREFIX = /^(export\s+|set\s+|\$env:)/i;

/** Reads the working folder's .env. What the environment already sets wins. */
export function loadEnvFile(file = '.env'): void {
  // Python users often have a virtual environment of that name.
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const lines = textOf(file).split(/\r\n?|\n/);
  // Node 20's parser takes a line with no "=" for the start of the next name, and a tab for part of a value.
  const tidy = lines.map((line) => line.replace(/^\s+(?=#|$)/, '').replace(/^(\s*[\w$: ]+)\s*=\s*/, '$1='));
  for (const [written, value = ''] of Object.entries(parseEnv(tidy.join('\n')))) {
    const [name = '', ...strays] = written.split('\n').reverse();
    const stray = strays.findLast((line) => /^[^#]/.test(line))?.trim();
    // The line is not shown, since it may be a key.
    if (stray) warn(`${file}:${lines.findIndex((line) => line.trim() === stray) + 1}: skipped: expected NAME=value`);
    process.env[name.trim().replace(SHELL_PREFIX, '')] ??= asMeant(value);
  }
}

function textOf(file: string): string {
  try {
    return decodeText(fs.readFileSync(file), file);
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError(`${file}: ${messageOf(cause)}`, { cause });
  }
}

/** Between double quotes the parser reads `\n` as a line break, even in "C:\new". */
function asMeant(value: string): string {
  return (/^[a-z]:[\\\n]/i.test(value) ? value.replaceAll('\n', '\\n') : value).replace(/\t+$/, '');
}
