// LDAP Account Manager from Debian, on PHP's own server and a private OpenLDAP, with a firm's people and groups.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, writeFiles } from '../hosting/programs.mjs';
import { originOf, startAll, startPhp, startServer } from '../hosting/servers.mjs';

const PASSWORD = 'harbour-52-elm';
const BASE = 'dc=harbour,dc=example';
const ADMIN = `cn=robin,${BASE}`;

const PEOPLE = ['Ada', 'Ben', 'Cleo', 'Eva', 'Tom']
  .flatMap((first) => ['Brandt', 'Castro', 'Dunn', 'Walsh'].map((last) => [first, last]))
  .map(([givenName, sn], n) => {
    const uid = `${givenName[0]}${sn}`.toLowerCase();
    return {
      dn: `uid=${uid},ou=People,${BASE}`,
      objectClass: ['inetOrgPerson', 'posixAccount'],
      uid,
      cn: `${givenName} ${sn}`,
      givenName,
      sn,
      uidNumber: 10_001 + n,
      gidNumber: 10_000,
      homeDirectory: `/home/${uid}`,
      loginShell: '/bin/bash',
      mail: `${uid}@harbour.example`,
      title: ['Clerk', 'Buyer', 'Driver'][n % 3],
      telephoneNumber: `555 01${10 + n}`,
      employeeNumber: 4000 + ((n * 613) % 997),
    };
  });
const GROUPS = [
  ['staff', 'Everyone', []],
  ['accounts', 'Bookkeeping', ['abrandt', 'cdunn', 'ewalsh']],
  ['payroll', 'May approve salaries', ['cwalsh']],
  ['payroll-view', 'May read salaries', ['cdunn', 'ewalsh']],
  ['warehouse', 'Day shift', ['bcastro', 'ecastro', 'tdunn']],
  ['fair-2023', 'Stand at the trade fair', ['adunn', 'bwalsh']],
  ['fair-2024', 'Stand at the trade fair', ['adunn', 'tbrandt']],
].map(([cn, description, memberUid], n) => ({
  dn: `cn=${cn},ou=Groups,${BASE}`,
  objectClass: 'posixGroup',
  cn,
  gidNumber: 10_000 + n,
  description,
  memberUid,
}));
const ENTRIES = [
  { dn: BASE, objectClass: ['dcObject', 'organization'], dc: 'harbour', o: 'Harbour' },
  ...['People', 'Groups'].map((ou) => ({ dn: `ou=${ou},${BASE}`, objectClass: 'organizationalUnit', ou })),
  ...PEOPLE,
  ...GROUPS,
];

const ldifOf = (entry) =>
  Object.entries(entry)
    .flatMap(([name, values]) => [values].flat().map((value) => `${name}: ${value}\n`))
    .join('');

const slapdConfig = (folder) => `include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/nis.schema
include /etc/ldap/schema/inetorgperson.schema
modulepath /usr/lib/ldap
moduleload back_mdb
database mdb
suffix "${BASE}"
rootdn "${ADMIN}"
rootpw ${PASSWORD}
directory ${folder}/db
dbnosync
`;

const profileOf = (port) => `ServerURL: ldap://127.0.0.1:${port + 1}
Admins: ${ADMIN}
loginMethod: list
Passwd: ${PASSWORD}
tools: treeViewSuffix: ${BASE}
defaultLanguage: en_GB.utf8
searchLimit: 0
modules: posixAccount_user_minUID: 10000
modules: posixAccount_user_maxUID: 30000
modules: posixAccount_user_uidGeneratorUsers: range
modules: posixAccount_pwdHash: SSHA
modules: posixGroup_group_minGID: 10000
modules: posixGroup_group_maxGID: 20000
modules: posixGroup_group_gidGenerator: range
activeTypes: user,group
types: suffix_user: ou=People,${BASE}
types: attr_user: #uid;#givenName;#sn;#uidNumber;#gidNumber
types: modules_user: inetOrgPerson,posixAccount
types: suffix_group: ou=Groups,${BASE}
types: attr_group: #cn;#gidNumber;#memberUID;#description
types: modules_group: posixGroup
`;

/** The entries by name, each with sorted lists of values. */
function stateAt(port) {
  const args = ['-xLLL', '-o', 'ldif-wrap=no', '-H', `ldap://127.0.0.1:${port + 1}`, '-b', BASE];
  const ldif = execFileSync('ldapsearch', args, { encoding: 'utf8', stdio: 'pipe' });
  const entries = ldif
    .trim()
    .split('\n\n')
    .map((text) => {
      const entry = {};
      for (const [, name, value] of text.matchAll(/^(\w+)::? (.*)$/gm))
        entry[name] = [...(entry[name] ?? []), value].toSorted();
      // The application chooses a new group's number, and may add an entry's parent classes.
      const { dn, objectClass, ...fields } = entry;
      if (objectClass.includes('posixGroup')) delete fields.gidNumber;
      return { name: dn[0].replace(`,${BASE}`, ''), ...fields };
    });
  return keyedBy('name', entries);
}

export async function install() {
  fromDebian(['php-cli', 'slapd', 'ldap-utils', 'ldap-account-manager']);
}

export function start({ port, folder }) {
  // It keeps its settings and sessions beside its code, where Debian has links to /var.
  const isCode = (file) => !/^\/usr\/share\/ldap-account-manager\/(config|sess|tmp|docs|locale)$/.test(file);
  fs.cpSync('/usr/share/ldap-account-manager', `${folder}/site`, { recursive: true, filter: isCode });
  for (const name of ['templates', 'language'])
    fs.cpSync(`/var/lib/ldap-account-manager/config/${name}`, `${folder}/site/config/${name}`, { recursive: true });
  for (const name of ['db', 'site/sess', 'site/tmp/internal', 'site/config/profiles', 'site/config/pdf'])
    fs.mkdirSync(`${folder}/${name}`, { recursive: true });
  writeFiles(folder, {
    'slapd.conf': slapdConfig(folder),
    'site/config/config.cfg': `password: ${PASSWORD}\ndefault: lam\nlogLevel: 4\nlogDestination: NONE\n`,
    'site/config/lam.conf': profileOf(port),
  });
  const config = ['-f', `${folder}/slapd.conf`];
  execFileSync('/usr/sbin/slapadd', config, { input: ENTRIES.map(ldifOf).join('\n'), stdio: 'pipe' });
  return startAll(
    () =>
      startServer('/usr/sbin/slapd', [...config, '-d', '0', '-h', `ldap://127.0.0.1:${port + 1}`], {
        async isReady() {
          keepSeeded(folder, stateAt(port));
          return true;
        },
      }),
    () => startPhp(port, `${folder}/site`, {}, '/templates/login.php'),
  );
}

function promoteEva(entries) {
  Object.assign(entries['uid=ecastro,ou=People'], { title: ['Head buyer'], telephoneNumber: ['555 0177'] });
  entries['cn=accounts,ou=Groups'].memberUid = ['abrandt', 'cdunn', 'ecastro', 'ewalsh'];
}

function addNightShift(entries) {
  const name = 'cn=nights,ou=Groups';
  entries[name] = { name, cn: ['nights'], description: ['Night shift'], memberUid: ['bdunn', 'twalsh'] };
  delete entries['cn=fair-2023,ou=Groups'];
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'approver-number': {
      goal: `Only one person may approve salaries. What is that person's employee number? Give it with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Number(answer) === PEOPLE.find(({ uid }) => uid === 'cwalsh').employeeNumber &&
        isUnchanged(folder, stateAt(port), promoteEva, addNightShift),
    },
    'promote-eva': {
      goal: `Eva Castro is now "Head buyer", and her office phone is now 555 0177. Update her record, and put her in the group "accounts" as well as those that she is in. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateAt(port), promoteEva, addNightShift),
    },
    'night-shift': {
      goal: `Make a group "nights", described as "Night shift", with Ben Dunn and Tom Walsh in it. Delete the older of the two trade fair groups. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateAt(port), addNightShift, promoteEva),
    },
  };
}
