import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = 'browserdelta/package.json';

export function packageVersion(): string {
  return (require(MANIFEST) as { version: string }).version;
}

/** A file that ships with the package, wherever that is installed. */
export function bundledFile(name: string): string {
  return path.join(path.dirname(require.resolve(MANIFEST)), name);
}
