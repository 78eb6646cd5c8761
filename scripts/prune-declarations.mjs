import fs from 'node:fs';
import path from 'node:path';
import { root } from './run.mjs';

/** Removes the .d.ts files that no entry point leads to. Some name packages that users do not have. */
export function pruneDeclarations() {
  const declarationOf = (folder, module) => path.join(folder, module.replace(/\.js$/, '.d.ts'));
  const { exports } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  const entries = Object.values(exports).filter((file) => file.endsWith('.js'));
  const reached = new Set(entries.map((entry) => declarationOf(root, entry)));
  for (const file of reached) {
    for (const [, module] of fs.readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])["'](\.[^"']+\.js)["']/g)) {
      reached.add(declarationOf(path.dirname(file), module));
    }
  }
  for (const name of fs.readdirSync(path.join(root, 'dist'), { recursive: true })) {
    const file = path.join(root, 'dist', name);
    if (file.endsWith('.d.ts') && !reached.has(file)) fs.rmSync(file);
  }
}
