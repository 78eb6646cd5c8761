import fs from 'node:fs';
import { parseEnv } from 'node:util';
import { decodeText } from '../../model/input/decode.js';

/** Reads the working folder's .env. What the environment already sets wins. */
export function loadEnvFile(file = '.env'): void {
  // Python users often have a virtual environment of that name.
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const text = decodeText(fs.readFileSync(file), file).replace(/\r\n?/g, '\n');
  // Node 20's parser takes a line of spaces, or an indented comment, for the start of the next name.
  for (const [name, value] of Object.entries(parseEnv(text.replace(/^[ \t]+(?=#|$)/gm, '')))) {
    process.env[name.trim()] ??= value;
  }
}
