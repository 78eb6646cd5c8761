// A private MariaDB: its data and its socket are in one folder, and it has no port.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { startServer } from './servers.mjs';

const optionsFor = (folder) => [
  '--no-defaults',
  `--datadir=${folder}/db`,
  `--user=${os.userInfo().username}`,
  '--innodb-log-file-size=4M',
  '--innodb-buffer-pool-size=32M',
  '--innodb-flush-log-at-trx-commit=0',
  '--innodb-use-native-aio=0',
];

/** The rows of the answer, as lines with tabs between their values. */
export function sql(folder, query) {
  const args = ['--no-defaults', '-S', `${folder}/db.sock`, '-uroot', '--default-character-set=utf8mb4', '-NBr'];
  return execFileSync('mariadb', args, { input: query, encoding: 'utf8', stdio: 'pipe' }).split('\n').filter(Boolean);
}

/** The rows as objects. `fields` are the arguments of JSON_OBJECT. */
export const recordsIn = (folder, database, fields, from) =>
  sql(folder, `use ${database}; select json_object(${fields}) from ${from}`).map((row) => JSON.parse(row));

const start = (folder) =>
  startServer('/usr/sbin/mariadbd', [...optionsFor(folder), `--socket=${folder}/db.sock`, '--skip-networking'], {
    isReady: async () => sql(folder, 'select 1'),
  });

/** Makes the data that instances copy. `seed` runs while the server is up. */
export async function createDatabase(template, seed) {
  const args = [...optionsFor(template), '--auth-root-authentication-method=normal', '--skip-test-db'];
  execFileSync('mariadb-install-db', args, { stdio: 'pipe' });
  const { stop } = await start(template);
  try {
    seed();
  } finally {
    await stop();
  }
}

export function startDatabase(template, folder) {
  fs.cpSync(`${template}/db`, `${folder}/db`, { recursive: true });
  return start(folder);
}
