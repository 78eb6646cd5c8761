import fs from 'node:fs';
import path from 'node:path';

/** Everything below a folder: each file with its bytes, and each folder with `false`. */
export function contentsOf(folder: string) {
  const read = (file) => fs.statSync(file).isFile() && fs.readFileSync(file, 'latin1');
  const names = fs.readdirSync(folder, { recursive: true }) as string[];
  return Object.fromEntries(names.map((name) => [name, read(path.join(folder, name))]));
}
