import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed after the test. Its name has a space and a non-ASCII letter, as users' folders do. */
export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'bd tést-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFile(folder: string, name: string, content) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(
    file,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
  return file;
}

export function editFile(folder: string, name: string, edit: (text: string) => string | Buffer) {
  writeFile(folder, name, edit(fs.readFileSync(path.join(folder, name), 'utf8')));
}

export function parseLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function readLines(...parts: string[]) {
  return parseLines(fs.readFileSync(path.join(...parts), 'utf8'));
}

export async function collect(values) {
  const all: any[] = [];
  for await (const value of values) all.push(value);
  return all;
}
