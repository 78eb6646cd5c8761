// The global set-up of the integration tests, which use `dist/` for the command line and for the page scripts.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { TestProject } from 'vitest/node';

const ROOT = path.resolve(import.meta.dirname, '../..');
const SOURCE_FOLDERS = ['imaging', 'model', 'operators', 'scripts', 'sinks', 'sources', 'src', 'viewer'];
const SETTINGS = ['package.json', 'package-lock.json', 'tsconfig.json'];
/** A build that succeeds gives this file the time at which it began. */
const STAMP = 'dist/src/cli/bin.cjs';

const changedAt = (name: string): number => fs.statSync(path.join(ROOT, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function buildIfStale(): void {
  // Folders count too: their times show that a file was removed.
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    ['.', ...fs.readdirSync(path.join(ROOT, folder), { recursive: true })].map((name) => `${folder}/${name}`),
  );
  const builtAt = changedAt(STAMP);
  if ([...SETTINGS, ...sources].some((name) => changedAt(name) >= builtAt))
    execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: ROOT, stdio: 'inherit' });
}

export function setup(project: TestProject): void {
  buildIfStale();
  project.onTestsRerun((files) => {
    if (files.some((file) => file.project.name === project.name)) buildIfStale();
  });
}
