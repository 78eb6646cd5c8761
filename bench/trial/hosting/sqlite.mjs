// Reads and writes an application's SQLite file, with Debian's sqlite3.
import { execFileSync } from 'node:child_process';

export function rowsIn(file, query) {
  const args = ['-json', '-bail', '-cmd', '.timeout 10000', file];
  return JSON.parse(execFileSync('sqlite3', args, { input: query, encoding: 'utf8', stdio: 'pipe' }) || '[]');
}
