import fs from 'node:fs';
import path from 'node:path';

const TESTS = path.resolve(import.meta.dirname, '..');
const IMPORT = /^(?:import|export) (?!type )[^;'"]*'([^']+)';/gm;
/** The imports through which a test reaches a browser, the build or another process. */
const LEAVES_PROCESS = /child_process|'playwright|\/dist\/|\/src\/browser\/|\b(openSession|attach|fromBrowser)\b/;

/** Whether the file, or a helper in `tests/` that it imports, has such an import. */
function leavesProcess(file: string): boolean {
  const files = new Set([file]);
  for (const from of files) {
    for (const [statement, specifier] of fs.readFileSync(from, 'utf8').matchAll(IMPORT)) {
      if (LEAVES_PROCESS.test(statement)) return true;
      const helper = path.resolve(path.dirname(from), specifier.replace(/\.js$/, '.ts'));
      if (helper.startsWith(TESTS + path.sep) && helper.endsWith('.ts') && fs.existsSync(helper)) files.add(helper);
    }
  }
  return false;
}

/** Every other test is a unit test. */
export function integrationTests(): string[] {
  return fs
    .readdirSync(TESTS, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts') && leavesProcess(path.join(TESTS, name)))
    .map((name) => `tests/${name.replaceAll(path.sep, '/')}`);
}
