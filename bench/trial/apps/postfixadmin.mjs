// PostfixAdmin from Debian, on PHP's own server and SQLite, with a firm's mailboxes and aliases. It delivers no mail.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { smtpSink } from '../hosting/mail.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { listen, originOf, startAll, startPhp } from '../hosting/servers.mjs';
import { rowsIn } from '../hosting/sqlite.mjs';

const TEMPLATE = installedIn('postfixadmin');
const PASSWORD = 'harbour-52-elm';
const MEGABYTE = 1_024_000;

const STAFF = ['Ada', 'Ben', 'Cleo', 'Eva', 'Tom'].flatMap((first) =>
  ['Brandt', 'Castro', 'Dunn', 'Walsh'].map((last) => `${first} ${last}`),
);
const DOMAINS = {
  'harbour.example': STAFF,
  'harbour-shop.example': STAFF.slice(12, 19),
  'harbour-old.example': STAFF.slice(0, 3),
};
const MAILBOXES = Object.entries(DOMAINS).flatMap(([domain, names], d) =>
  names.map((name, n) => ({
    name,
    domain,
    local: name.replace(/\B\w* /, '').toLowerCase(),
    quota: 500 + (((n + d * 5) * 7) % 23) * 50,
  })),
);
const ALIASES = {
  'accounts@harbour.example': ['ewalsh@harbour-shop.example'],
  'billing@harbour.example': ['accounts@harbour.example'],
  'billing@harbour-shop.example': ['bdunn@harbour.example'],
  'info@harbour.example': ['abrandt@harbour.example', 'tcastro@harbour.example'],
  'jobs@harbour.example': ['ccastro@harbour.example', 'twalsh@harbour.example'],
  'press@harbour.example': ['ecastro@harbour.example'],
  'support@harbour.example': ['bwalsh@harbour.example', 'tcastro@harbour.example', 'tdunn@harbour.example'],
  'orders@harbour-shop.example': ['ebrandt@harbour-shop.example', 'tcastro@harbour-shop.example'],
  'info@harbour-old.example': ['abrandt@harbour-old.example'],
};

const hashOf = (password) => createHash('md5').update(password).digest('hex');
const insert = (table, row) =>
  `insert into ${table} (${Object.keys(row)}, created, modified) values ('${Object.values(row).join("', '")}', '2025-03-04 10:00:00', '2025-03-04 10:00:00');`;
const alias = (address, targets) => insert('alias', { address, goto: targets.join(), domain: address.split('@')[1] });
const SEED = [
  insert('admin', { username: 'robin@harbour.example', password: hashOf(PASSWORD), superadmin: 1 }),
  "insert into domain_admins (username, domain) values ('robin@harbour.example', 'ALL');",
  ...Object.keys(DOMAINS).map((domain) =>
    insert('domain', {
      domain,
      description: '',
      aliases: 50,
      mailboxes: 50,
      maxquota: 4000,
      quota: 0,
      transport: 'virtual',
    }),
  ),
  ...MAILBOXES.flatMap(({ name, domain, local, quota }) => {
    const username = `${local}@${domain}`;
    const mailbox = {
      username,
      name,
      domain,
      local_part: local,
      password: hashOf(name),
      maildir: `${domain}/${local}/`,
      quota: quota * MEGABYTE,
    };
    return [insert('mailbox', mailbox), alias(username, [username])];
  }),
  ...Object.entries(ALIASES).map(([address, targets]) => alias(address, targets)),
].join('\n');

const CONFIG = `<?php
$CONF['database_type'] = 'sqlite';
$CONF['database_name'] = getenv('TRIAL_FOLDER') . '/mail.db';
$CONF['encrypt'] = 'md5';
$CONF['quota'] = 'YES';
$CONF['default_aliases'] = [];
$CONF['forgotten_user_password_reset'] = false;
$CONF['smtp_server'] = '127.0.0.1';
$CONF['smtp_port'] = getenv('TRIAL_SMTP_PORT');
foreach (['emailcheck_resolve_domain', 'fetchmail', 'sendmail', 'show_footer_text', 'password_expiration'] as $name) $CONF[$name] = 'NO';`;

function stateIn(folder) {
  const rows = (query) => rowsIn(`${folder}/mail.db`, query);
  const aliases = rows('select address, goto, active + 0 as active from alias');
  return {
    domains: keyedBy(
      'domain',
      rows('select domain, description, aliases, mailboxes, maxquota, active + 0 as active from domain'),
    ),
    mailboxes: keyedBy('username', rows('select username, name, password, quota, active + 0 as active from mailbox')),
    aliases: keyedBy(
      'address',
      aliases.map((row) => ({ ...row, goto: row.goto.split(',').toSorted() })),
    ),
    aliasDomains: rows('select alias_domain, target_domain, active + 0 as active from alias_domain'),
    admins: rows('select username, password from admin'),
  };
}

export async function install() {
  fromDebian(['php-cli', 'php-sqlite3', 'sqlite3', 'dbconfig-no-thanks', 'postfixadmin']);
  await prepareOnce(TEMPLATE, () => {
    // Debian's links lead to /etc and /var, and one of them to no file.
    const isOwn = (file) => !/(config\.local\.php|config\.inc\.php|templates_c)$/.test(file);
    fs.cpSync('/usr/share/postfixadmin', `${TEMPLATE}/site`, { recursive: true, dereference: true, filter: isOwn });
    writeFiles(TEMPLATE, {
      'site/config.inc.php': fs.readFileSync('/etc/postfixadmin/config.inc.php'),
      'site/dbconfig.inc.php': '<?php $dbtype = $dbserver = $dbuser = $dbpass = $dbname = "";',
      'site/config.local.php': CONFIG,
      'site/templates_c/.keep': '',
      'mail.db': '',
    });
    execFileSync('php', ['upgrade.php'], {
      cwd: `${TEMPLATE}/site/public`,
      env: { ...process.env, TRIAL_FOLDER: TEMPLATE },
      stdio: 'pipe',
    });
    rowsIn(`${TEMPLATE}/mail.db`, SEED);
  });
}

export function start({ port, folder }) {
  fs.copyFileSync(`${TEMPLATE}/mail.db`, `${folder}/mail.db`);
  keepSeeded(folder, stateIn(folder));
  return startAll(
    () => listen(smtpSink(`${folder}/sent.jsonl`), port + 1),
    () => startPhp(port, `${TEMPLATE}/site/public`, { TRIAL_FOLDER: folder, TRIAL_SMTP_PORT: port + 1 }, '/login.php'),
  );
}

function replaceTom({ mailboxes, aliases }) {
  const [tom, nora] = ['tcastro@harbour.example', 'nkeller@harbour.example'];
  mailboxes[nora] = {
    username: nora,
    name: 'Nora Keller',
    password: hashOf('ledger-81-ash'),
    quota: 1500 * MEGABYTE,
    active: 1,
  };
  aliases[nora] = { address: nora, goto: [nora], active: 1 };
  for (const address of ['info@harbour.example', 'support@harbour.example'])
    aliases[address].goto = aliases[address].goto.map((target) => (target === tom ? nora : target)).toSorted();
}

function addBrand({ domains, aliasDomains, aliases }) {
  const domain = 'quayside.example';
  domains[domain] = { domain, description: 'New brand', aliases: 10, mailboxes: 5, maxquota: 10, active: 1 };
  aliasDomains.push({ alias_domain: domain, target_domain: 'harbour-shop.example', active: 1 });
  aliases['info@harbour-old.example'].active = 0;
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin@harbour.example with the password ${PASSWORD}.`;
  return {
    'billing-quota': {
      goal: `Mail to billing@harbour.example ends up in one mailbox. What is that mailbox's quota in MB? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Number(answer) ===
        MAILBOXES.find(({ local, domain }) => local === 'ewalsh' && domain === 'harbour-shop.example').quota,
    },
    'replace-tom': {
      goal: `Give Nora Keller the mailbox nkeller@harbour.example, under her name, with the password ledger-81-ash and 1500 MB. She takes Tom Castro's place in the shared addresses of that domain that now reach him; his own mailbox stays. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), replaceTom, addBrand),
    },
    'add-brand': {
      goal: `Add the domain quayside.example, described as "New brand" and allowed 5 mailboxes, and have all its addresses lead to the same ones at harbour-shop.example. Switch off info@harbour-old.example without deleting it. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), addBrand, replaceTom),
    },
  };
}
