import path from 'node:path';
import { InputError } from './errors.js';
import { quoted } from './text.js';

export const DEFAULT_RUNS_DIR = 'runs';

/** The folder of a run, whose id must be a plain file name. */
export function runFolder(runsDir: string, runId: string): string {
  if (/^\.{0,2}$|[/\\\p{Cc}]/u.test(runId)) {
    throw new InputError(`the run id ${quoted(runId)} must be a plain folder name, with no slash`);
  }
  return path.resolve(runsDir, runId);
}

export function withForwardSlashes(file: string): string {
  return file.replaceAll('\\', '/');
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '' && relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** The absolute path that a run's pointer stands for. */
export function pathInRun(folder: string, pointer: string): string {
  const file = path.resolve(folder, withForwardSlashes(pointer));
  if (path.win32.isAbsolute(pointer) || !isInside(folder, file)) {
    throw new InputError(`${quoted(pointer)} points outside the run folder`);
  }
  return file;
}
