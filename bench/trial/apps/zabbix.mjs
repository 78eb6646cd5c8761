// Zabbix's front end from Debian, on PHP's own server and a private MariaDB. No Zabbix server runs: nothing is polled.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { createDatabase, recordsIn, sql, startDatabase } from '../hosting/mariadb.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startAll, startPhp } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('zabbix');
const PACKAGES = 'php-cli php-mysql mariadb-server zabbix-frontend-php zabbix-server-mysql'.split(' ');
const PASSWORD = 'harbour-52-elm';

const GROUPS = {
  'Shop production': ['web-1', 'web-2', 'db-1', 'db-2', 'cache-1', 'search-1'],
  'Shop staging': ['web-stage', 'db-stage'],
  Office: ['files', 'mail', 'fax-gateway'],
};
const HOSTS = Object.values(GROUPS).flatMap((names, group) => names.map((name) => ({ name, group: 100 + group })));
/** As name, key, unit, the trigger's name and its limit. */
const ITEMS = [
  ['Disk used', 'disk.used', '%', 'Disk is nearly full', 90],
  ['Memory used', 'memory.used', '%', 'Memory is short', 92],
  ['Waiting jobs', 'jobs.waiting', '', 'Too many jobs are waiting', 500],
];
/** Each host's values, in the order of the items. */
const VALUES = {
  'web-1': [41, 63, 12],
  'web-2': [78, 95, 37],
  'db-1': [91, 71, 264],
  'db-2': [96, 68, 183],
  'cache-1': [22, 97, 4],
  'search-1': [67, 80, 712],
  'web-stage': [35, 44, 2],
  'db-stage': [98, 59, 71],
  files: [93, 38, 9],
  mail: [58, 52, 640],
  'fax-gateway': [12, 21, 0],
};
const hostId = (name) => 20_000 + HOSTS.findIndex((host) => host.name === name);
/** The id of an item, and also of its trigger and its problem. */
const itemId = (name, n) => hostId(name) * 10 + n;

function itemSeed(host, [name, key, unit, trigger, limit], n) {
  const [id, value] = [itemId(host, n), VALUES[host][n]];
  const problem = `1, unix_timestamp() - ${3600 + (id % 97) * 420}, '${trigger}', ${4 - n}`;
  return `insert into items (itemid, type, hostid, name, key_, value_type, units, params, description, posts, headers)
      values (${id}, 2, ${hostId(host)}, '${name}', '${key}', 3, '${unit}', '', '', '', '');
    insert into item_rtdata (itemid) values (${id});
    insert into history_uint (itemid, clock, value) values (${id}, unix_timestamp() - 60, ${value});
    insert into triggers (triggerid, expression, description, priority, value, comments)
      values (${id}, '{${id}}>${limit}', '${trigger}', ${4 - n}, ${Number(value > limit)}, '');
    insert into functions values (${id}, ${id}, ${id}, 'last', '$');
    ${
      value > limit
        ? `insert into events (eventid, objectid, value, clock, name, severity) values (${id}, ${id}, ${problem});
          insert into problem (eventid, objectid, clock, name, severity)
            select eventid, objectid, clock, name, severity from events where eventid = ${id};`
        : ''
    }`;
}

/** Made at each start, since the front end shows only the last day's values. */
const SEED = `use zabbix; begin;
insert into hstgrp (groupid, name) values ${Object.keys(GROUPS).map((name, g) => `(${100 + g}, '${name}')`)};
${HOSTS.map(
  ({
    name,
    group,
  }) => `insert into hosts (hostid, host, name, description) values (${hostId(name)}, '${name}', '${name}', '');
  insert into hosts_groups values (${hostId(name)}, ${hostId(name)}, ${group});
  ${ITEMS.map((item, n) => itemSeed(name, item, n)).join('\n')}`,
).join('\n')}
commit;`;

// The stock templates are most of the data, and the map widget would fetch its tiles from an outside host.
const TEMPLATE_TABLES =
  /^INSERT INTO `(hosts|host_|hostmacro|interface|item|trigger|functions|graph|http|lld_|group_prototype|valuemap|optemplate|sysmap|widget_field)/;
const SETUP = `delete from dashboard where templateid is not null or dashboardid <> 1;
delete from widget where type not in ('problems', 'problemsbysv');
update config set server_check_interval = 0;`;

const CONFIG = `<?php
ini_set('mysqli.default_socket', getenv('TRIAL_FOLDER') . '/db.sock');
$DB = ['TYPE' => 'MYSQL', 'SERVER' => 'localhost', 'PORT' => '0', 'DATABASE' => 'zabbix', 'USER' => 'zabbix',
  'PASSWORD' => 'zabbix', 'DOUBLE_IEEE754' => true];
$ZBX_SERVER = '127.0.0.1';
$ZBX_SERVER_PORT = getenv('TRIAL_SERVER_PORT');`;

function stateIn(folder) {
  const rows = (fields, from) => recordsIn(folder, 'zabbix', fields, from);
  const hosts = rows(
    `'name', host, 'isOff', status,
    'groups', (select group_concat(g.name order by 1) from hosts_groups join hstgrp g using (groupid) where hostid = h.hostid)`,
    'hosts h',
  );
  const problems = rows(
    `'id', eventid, 'severity', severity, 'acknowledged', acknowledged,
    'notes', (select group_concat(nullif(trim(message), '')) from acknowledges a where a.eventid = p.eventid)`,
    'problem p',
  );
  const triggers = rows(
    `'id', triggerid, 'name', description, 'severity', priority, 'isOff', status,
    'test', (select group_concat(name, itemid, replace(regexp_replace(expression, '[{][0-9]+[}]', ''), ' ', ''))
      from functions f where f.triggerid = t.triggerid)`,
    'triggers t',
  );
  return { hosts: keyedBy('name', hosts), problems: keyedBy('id', problems), triggers: keyedBy('id', triggers) };
}

export async function install() {
  fromDebian(PACKAGES);
  await prepareOnce(TEMPLATE, async () => {
    execFileSync('cp', ['-rL', '/usr/share/zabbix', `${TEMPLATE}/site`]);
    // Debian's build reads its settings from /etc.
    const loader = 'site/include/classes/core/CConfigFile.php';
    writeFiles(TEMPLATE, {
      [loader]: fs.readFileSync(`${TEMPLATE}/${loader}`, 'utf8').replace('/etc/zabbix/', `${TEMPLATE}/`),
      'zabbix.conf.php': CONFIG,
    });
    const [schema, images, data] = ['schema', 'images', 'data'].map((name) =>
      gunzipSync(fs.readFileSync(`/usr/share/zabbix-server-mysql/${name}.sql.gz`)).toString(),
    );
    const stock = data.split(/^(?=INSERT INTO|COMMIT;)/m).filter((statement) => !TEMPLATE_TABLES.test(statement));
    const hash = execFileSync('php', ['-r', `echo password_hash('${PASSWORD}', PASSWORD_BCRYPT);`]);
    await createDatabase(TEMPLATE, () =>
      sql(
        TEMPLATE,
        `create database zabbix character set utf8mb4 collate utf8mb4_bin; use zabbix; ${schema} ${images}
        set foreign_key_checks = 0; ${stock.join('')} set foreign_key_checks = 1; ${SETUP}
        update users set username = 'robin', passwd = '${hash}' where userid = 1;
        create user zabbix@localhost identified by 'zabbix'; grant all on zabbix.* to zabbix@localhost;`,
      ),
    );
  });
}

export function start({ port, folder }) {
  return startAll(
    () => startDatabase(TEMPLATE, folder),
    () => {
      sql(folder, SEED);
      keepSeeded(folder, stateIn(folder));
      return startPhp(port, `${TEMPLATE}/site`, { TRIAL_FOLDER: folder, TRIAL_SERVER_PORT: port + 1 });
    },
  );
}

function takeProblem({ problems }) {
  Object.assign(problems[itemId('db-1', 0)], { severity: 5, acknowledged: 1, notes: 'New disk ordered' });
}

function quietOffice({ hosts, triggers }) {
  const id = itemId('mail', 2);
  triggers[id].test = `last${id}>800`;
  hosts['fax-gateway'].isOff = 1;
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'fullest-disk': {
      goal: `Of the shop's production hosts, one has the fullest disk. How many jobs are waiting on that host? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Number(answer) === VALUES['db-2'][2] && isUnchanged(folder, stateIn(folder), takeProblem, quietOffice),
    },
    'take-problem': {
      goal: `Acknowledge the disk problem on db-1 with the message "New disk ordered", and raise that problem to the highest severity. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), takeProblem, quietOffice),
    },
    'quiet-office': {
      goal: `The mail host raises its alarm about waiting jobs too early: have it do so only above 800. Also stop monitoring the fax gateway, without deleting it. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), quietOffice, takeProblem),
    },
  };
}
