// Node's own dotenv parser passes over what it cannot read, and cuts a password at its "#". Here that must be an error.
import { InputError } from '../model/errors.js';
import { decodeText } from '../model/input/decode.js';
import { type NamedSecrets, originIn, SECRET_NAME } from '../model/secrets/named.js';
import { readBytesSync } from './files.js';

const BLANK = String.raw`[^\S\n]*`;
const LINE_END = String.raw`${BLANK}(?:#[^\n]*)?(?:\n|$)`;
const NO_ENTRY = new RegExp(`^${LINE_END}`);
const START = new RegExp(String.raw`^${BLANK}(?:(?:export|set)[ \t]+|\$env:)?(${SECRET_NAME})${BLANK}=`, 'i');
const QUOTED = new RegExp(String.raw`^${BLANK}(?:"((?:[^"\\]|\\[^])*)"|'([^']*)'|\x60([^\x60]*)\x60)${LINE_END}`);
const ESCAPES: Record<string, string> = { n: '\n', '"': '"', '\\': '\\' };

interface Entry {
  value: string;
  place: string;
}

/** A dotenv file, in which `NAME_ORIGIN` ties `NAME` to origins. No error shows a line, since it may be a secret. */
export function readSecrets(file: string): NamedSecrets {
  const entries = entriesIn(decodeText(readBytesSync(file), file), file);
  const secrets = new Map<string, { value: string; origins?: string[] }>();
  const tiedBy = (name: string): string | undefined => /^(.+)_ORIGINS?$/i.exec(name)?.[1];
  for (const [name, { value }] of entries) if (!tiedBy(name)) secrets.set(name, { value });
  for (const [name, { value, place }] of entries) {
    const tied = tiedBy(name);
    if (!tied) continue;
    const secret = secrets.get(tied);
    if (!secret) throw new InputError(`${place}: ${name} ties ${tied} to an origin, but the file has no ${tied}`);
    const origins = (value.match(/[^\s,;]+/g) ?? ['']).map(originIn);
    if (origins.includes(undefined))
      throw new InputError(`${place}: ${name} must list origins, such as https://example.com, with no path or "*"`);
    secret.origins = [...(secret.origins ?? []), ...(origins as string[])];
  }
  if (secrets.size === 0) throw new InputError(`${file}: it holds no secrets: expected lines of NAME=value`);
  return Object.fromEntries(secrets);
}

function entriesIn(text: string, file: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  let line = 1;
  let rest = text.replace(/\r+\n?/g, '\n');
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length);
    line += match?.[0].match(/\n/g)?.length ?? 0;
    return match;
  };
  while (rest) {
    if (take(NO_ENTRY)) continue;
    const place = `${file}:${line}`;
    const name = take(START)?.[1];
    if (!name) throw new InputError(`${place}: expected NAME=value`);
    const [, double, single, backticks] = take(QUOTED) ?? [];
    const quoted = double?.replace(/\\([n"\\])/g, (_, letter: string) => ESCAPES[letter] ?? '') ?? single ?? backticks;
    const value = quoted ?? (take(/^[^\n]*/)?.[0] ?? '').replace(/\s#.*/, '').trim();
    if (quoted === undefined && /^["'`“”„‘’]/.test(value))
      throw new InputError(`${place}: put the whole value of ${name} between one pair of straight quotes`);
    // The end of a key in base64 looks like a name with no value.
    if (/^=?$/.test(value)) throw new InputError(`${place}: the value is empty`);
    if ((entries.get(name)?.value ?? value) !== value)
      throw new InputError(`${place}: ${name} has another value at ${entries.get(name)?.place}`);
    entries.set(name, { value, place });
  }
  return entries;
}
