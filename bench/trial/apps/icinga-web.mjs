// Icinga Web from Debian, on PHP's own server and a private MariaDB, with a firm's users, groups and roles.
// Only the front end runs, and it monitors nothing.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded } from '../hosting/changes.mjs';
import { createDatabase, recordsIn, sql, startDatabase } from '../hosting/mariadb.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startAll, startServer } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('icinga-web');
const SITE = '/usr/share/icingaweb2';
const PASSWORD = 'harbour-52-elm';

const USERS = ['brandt', 'castro', 'dunn', 'ellis', 'walsh'].flatMap((last) =>
  'ada ben cleo dev eva finn'.split(' ').map((first) => `${first}.${last}`),
);
const INACTIVE = ['ben.castro', 'dev.ellis', 'finn.brandt'];
const GROUPS = {
  database: ['ada.dunn', 'cleo.ellis', 'finn.brandt'],
  'help-desk': ['ben.dunn', 'dev.castro', 'eva.brandt', 'eva.walsh'],
  network: ['ada.brandt', 'ben.castro', 'cleo.walsh'],
  'on-call': ['ada.dunn', 'cleo.walsh', 'dev.ellis', 'eva.castro'],
  'on-call-trainees': ['ben.castro', 'finn.dunn'],
};
const ROLES = {
  Administrators: { users: 'robin', permissions: 'config/access-control/*,application/announcements' },
  'Log readers': { groups: 'database,network', permissions: 'application/log' },
  'Shift leads': { users: 'eva.castro', permissions: 'application/announcements' },
  Support: { groups: 'help-desk', permissions: 'user/password-change' },
};

const iniOf = (sections) =>
  Object.entries(sections)
    .flatMap(([name, values]) => [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = "${value}"`)])
    .join('\n');

const filesOf = (folder) => ({
  'php/trial.ini': `pdo_mysql.default_socket = ${folder}/db.sock\nsession.save_path = ${folder}/temp\ndate.timezone = UTC\n`,
  'config/config.ini': iniOf({
    global: { config_resource: 'icinga', show_stacktraces: 0 },
    logging: { log: 'none' },
  }),
  'config/resources.ini': iniOf({
    icinga: { type: 'db', db: 'mysql', host: 'localhost', dbname: 'icinga', username: 'icinga', password: PASSWORD },
  }),
  'config/authentication.ini': iniOf({ staff: { backend: 'db', resource: 'icinga' } }),
  'config/groups.ini': iniOf({ staff: { backend: 'db', resource: 'icinga' } }),
  'config/roles.ini': iniOf(ROLES),
});

const php = (code, ...args) => execFileSync('php', ['-r', code, ...args], { encoding: 'utf8' });

function seed() {
  const hash = php('echo password_hash($argv[1], PASSWORD_DEFAULT);', PASSWORD);
  const users = ['robin', ...USERS].map((name) => `('${name}', ${!INACTIVE.includes(name)}, '${hash}', now(), null)`);
  const groups = Object.entries(GROUPS).map(
    ([group, members]) => `insert into icingaweb_group (name, ctime) values ('${group}', now());
    insert into icingaweb_group_membership values ${members.map((name) => `(last_insert_id(), '${name}', now(), null)`)};`,
  );
  sql(
    TEMPLATE,
    `create database icinga; use icinga; ${fs.readFileSync(`${SITE}/schema/mysql.schema.sql`, 'utf8')}
    insert into icingaweb_user values ${users}; ${groups.join('\n')}
    create user icinga@localhost identified by '${PASSWORD}'; grant all on icinga.* to icinga@localhost;`,
  );
}

/** Each role's settings, as sorted lists. */
function rolesIn(folder) {
  const roles = JSON.parse(php('echo json_encode(parse_ini_file($argv[1], true));', `${folder}/config/roles.ini`));
  const listsOf = (role) =>
    Object.entries(role)
      .filter(([, value]) => value && value !== '0')
      .map(([key, value]) => [key, value.split(/\s*,\s*/).toSorted()]);
  return Object.fromEntries(Object.entries(roles).map(([name, role]) => [name, Object.fromEntries(listsOf(role))]));
}

function stateIn(folder) {
  const read = (fields, from) => recordsIn(folder, 'icinga', fields, from);
  const users = read(`'name', name, 'active', active`, 'icingaweb_user');
  const members = read(`'id', group_id, 'name', username`, 'icingaweb_group_membership');
  const membersOf = (id) => members.filter((member) => member.id === id).map(({ name }) => name);
  const groups = read(`'id', id, 'name', name`, 'icingaweb_group');
  return {
    isActive: Object.fromEntries(users.map(({ name, active }) => [name, Boolean(active)])),
    groups: Object.fromEntries(groups.map(({ id, name }) => [name, membersOf(id).toSorted()])),
    roles: rolesIn(folder),
  };
}

export async function install() {
  fromDebian(['php-cli', 'php-mysql', 'mariadb-server', 'icingaweb2']);
  await prepareOnce(TEMPLATE, () => createDatabase(TEMPLATE, seed));
}

export function start({ port, folder }) {
  writeFiles(folder, filesOf(folder));
  fs.mkdirSync(`${folder}/temp`);
  const env = {
    ...process.env,
    PHP_CLI_SERVER_WORKERS: '4',
    PHP_INI_SCAN_DIR: `:${folder}/php`,
    TMPDIR: `${folder}/temp`,
    ICINGAWEB_CONFIGDIR: `${folder}/config`,
    ICINGAWEB_STORAGEDIR: `${folder}/temp`,
  };
  // Its scripts and styles are made on request, so every path must go through its router.
  const args = ['-S', `127.0.0.1:${port}`, '-t', `${SITE}/public`, `${SITE}/public/index.php`];
  const isServing = answersAt(`${originOf(port)}/css/icinga.min.css`);
  return startAll(
    () => startDatabase(TEMPLATE, folder),
    () =>
      startServer('php', args, {
        env,
        async isReady() {
          keepSeeded(folder, stateIn(folder));
          return isServing();
        },
      }),
  );
}

function replaceBen({ isActive, groups }) {
  isActive['ben.dunn'] = false;
  groups['help-desk'] = ['dev.castro', 'eva.brandt', 'eva.walsh', 'finn.walsh'];
}

function addRole({ roles }) {
  roles['Night watch'] = { groups: ['on-call'], permissions: ['application/announcements', 'application/log'] };
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'inactive-on-call': {
      goal: `The account of one member of the group "on-call" has been deactivated. Whose? Give the user name with \`done NAME\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        String(answer).trim().toLowerCase() === GROUPS['on-call'].find((name) => INACTIVE.includes(name)) &&
        isUnchanged(folder, stateIn(folder), replaceBen, addRole),
    },
    'replace-ben': {
      goal: `Ben Dunn has left. Deactivate his account without deleting it, take him out of the help desk's group, and put Finn Walsh in it instead. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), replaceBen, addRole),
    },
    'night-watch': {
      goal: `Make a role "Night watch" for the group "on-call". It must allow managing announcements and viewing the application log, and nothing more. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), addRole, replaceBen),
    },
  };
}
