// Cacti from Debian, on PHP's own server and a private MariaDB, with a firm's devices. Nothing polls or pings them.
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { createDatabase, recordsIn, sql, startDatabase } from '../hosting/mariadb.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startAll, startPhp } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('cacti');
const PASSWORD = 'harbour-52-elm';

const SITES = { Harbour: 'Porto', 'Harbour Annex': 'Porto', Mill: 'Graz', Orchard: 'Lille' };
const KINDS = [
  'router',
  'switch 1',
  'switch 2',
  'firewall',
  'printer 1',
  'printer 2',
  'access point',
  'storage',
  'UPS',
];
const DEVICES = Object.keys(SITES).flatMap((site, s) =>
  KINDS.map((kind, k) => ({
    name: `${site} ${kind}`,
    site: s + 1,
    address: `127.0.${s + 1}.${k + 10}`,
    contract: 10_000 + (((s * 9 + k) * 7919) % 89_999),
  })),
);
const STAFF = { abrandt: 'Ada Brandt', cdunn: 'Cleo Dunn', tcastillo: 'Tom Castillo', tcastro: 'Tom Castro' };

const SEED = `update version set cacti = '1.2.24';
update user_auth set username = 'robin', full_name = 'Robin Hale', password = md5('${PASSWORD}'), must_change_password = '' where id = 1;
replace into settings values ('availability_method', 0), ('snmp_version', 0), ('path_cactilog', ''), ('path_rrdtool', '/usr/bin/rrdtool');
delete from sites;
${Object.entries(SITES)
  .map(
    ([name, city], s) =>
      `insert into sites (id, name, city, timezone, notes) values (${s + 1}, '${name}', '${city}', 'UTC', '');`,
  )
  .join('\n')}
${DEVICES.map(
  ({
    name,
    site,
    address,
    contract,
  }) => `insert into host (description, site_id, hostname, notes, location, snmp_version, availability_method, status, disabled)
  values ('${name}', ${site}, '${address}', 'Service contract ${contract}', '', 0, 0, 3, '');`,
).join('\n')}
${Object.entries(STAFF)
  .map(
    ([login, name]) =>
      `insert into user_auth (username, full_name, password, enabled) values ('${login}', '${name}', md5('${name}'), 'on');`,
  )
  .join('\n')}
create user cacti@localhost identified by 'cacti'; grant all on cacti.* to cacti@localhost;
grant select on mysql.time_zone_name to cacti@localhost;`;

const CONFIG = `<?php
$database_type = 'mysql';
$database_default = $database_username = $database_password = 'cacti';
$database_hostname = getenv('TRIAL_FOLDER') . '/db.sock';
$database_port = '3306';
$database_ssl = false;
$poller_id = 1;
$url_path = '/';
$cacti_session_name = 'Cacti';
$path_csrf_secret = getenv('TRIAL_FOLDER') . '/csrf-secret.php';`;

function stateIn(folder) {
  const rows = (fields, from) => recordsIn(folder, 'cacti', fields, from);
  const devices = rows(
    "'name', description, 'address', hostname, 'site', s.name, 'notes', h.notes, 'disabled', disabled",
    "host h left join sites s on s.id = site_id where deleted = ''",
  );
  return {
    devices: keyedBy('name', devices),
    sites: keyedBy('name', rows("'name', name, 'city', city", 'sites')),
    users: keyedBy('login', rows("'login', username, 'name', full_name, 'enabled', enabled", 'user_auth')),
  };
}

export async function install() {
  fromDebian(['php-cli', 'php-mysql', 'dbconfig-no-thanks', 'mariadb-server', 'cacti']);
  await prepareOnce(TEMPLATE, async () => {
    // Debian's settings are a link to a file in /etc that nothing has made.
    const filter = (file) => !file.endsWith('include/config.php');
    fs.cpSync('/usr/share/cacti/site', `${TEMPLATE}/site`, { recursive: true, dereference: true, filter });
    writeFiles(TEMPLATE, { 'site/include/config.php': CONFIG });
    await createDatabase(TEMPLATE, () => {
      const schema = fs.readFileSync('/usr/share/cacti/conf_templates/cacti.sql', 'utf8');
      sql(
        TEMPLATE,
        `create database cacti character set utf8mb4 collate utf8mb4_unicode_ci; use cacti;\n${schema}\n${SEED}`,
      );
    });
  });
}

export function start({ port, folder }) {
  return startAll(
    () => startDatabase(TEMPLATE, folder),
    () => {
      keepSeeded(folder, stateIn(folder));
      return startPhp(port, `${TEMPLATE}/site`, { TRIAL_FOLDER: folder });
    },
  );
}

function openSite({ sites, devices }) {
  sites.Quayside = { name: 'Quayside', city: 'Turku' };
  for (const name of ['Harbour Annex switch 1', 'Harbour Annex switch 2']) devices[name].site = 'Quayside';
}

function retire({ devices, users }) {
  for (const name of ['Mill printer 1', 'Mill printer 2']) devices[name].disabled = 'on';
  devices['Orchard storage'].address = '127.0.4.77';
  users.tcastro.enabled = '';
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'service-contract': {
      goal: `What is the number of the service contract for the firewall at our site in Graz? Give it with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === DEVICES.find(({ name }) => name === 'Mill firewall').contract,
    },
    'open-site': {
      goal: `Add the site "Quayside" in the city of Turku, and assign both switches of the Harbour Annex to it, under their present names. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), openSite, retire),
    },
    'retire-printers': {
      goal: `Disable the printers at the Mill, without deleting them. The storage at the Orchard now has the address 127.0.4.77. Tom Castro has left: disable his account. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), retire, openSite),
    },
  };
}
