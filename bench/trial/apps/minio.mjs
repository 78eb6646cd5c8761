// MinIO and its console from conda-forge, with a property firm's buckets, users and groups.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded } from '../hosting/changes.mjs';
import { fromConda, installedIn, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startAll, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('minio')}/env`;
const PASSWORD = 'harbour-52-elm';

const HOUSES = ['harbour-lane', 'harbour-street', 'mill-road', 'orchard-way'];
const LEASES = [2023, 2024, 2025].flatMap((year) =>
  HOUSES.flatMap((house) => ['draft', 'signed'].map((stage) => `contracts/leases/${year}/${house}-${stage}.txt`)),
);
const FILES = [
  ...LEASES,
  ...HOUSES.flatMap((house) => [`contracts/repairs/${house}.txt`, `photos/${house}/inventory.txt`]),
  ...['january', 'february', 'march'].flatMap((month) => [
    `invoices/2025/${month}.csv`,
    `invoices-old/2022/${month}.csv`,
  ]),
];
const boxOf = (file) => 100 + ((LEASES.indexOf(file) * 373) % 800);
const GROUPS = {
  accounts: ['readwrite', 'abrandt', 'tcastro', 'ewalsh'],
  'accounts-read': ['readonly', 'tcastillo', 'bdunn'],
  lettings: ['readwrite', 'cdunn', 'tcastillo'],
  monitoring: ['diagnostics', 'tcastro', 'fbrandt'],
};

/** Runs MinIO's client, in which the instance is named "s3". */
function mc({ port, folder }, ...args) {
  const env = {
    HOME: folder,
    PATH: process.env.PATH,
    MC_UPDATE: 'off',
    MC_HOST_s3: `http://robin:${PASSWORD}@127.0.0.1:${port + 1}`,
  };
  const output = execFileSync(`${ENV}/bin/mc`, ['--json', ...args], { env, encoding: 'utf8', stdio: 'pipe' });
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

function stateAt(place) {
  const buckets = mc(place, 'ls', 's3').map(({ key }) => {
    const [{ Versioning, Policy, ObjectLock, tagging }] = mc(place, 'stat', `s3/${key.slice(0, -1)}`);
    const [{ quota = 0 }] = mc(place, 'quota', 'info', `s3/${key}`);
    return [
      key.slice(0, -1),
      { versioning: Versioning.status, access: Policy.type, lock: ObjectLock.enabled, tags: tagging ?? {}, quota },
    ];
  });
  const users = mc(place, 'admin', 'user', 'list', 's3').map(
    ({ accessKey, userStatus, policyName = '', memberOf = [] }) => [
      accessKey,
      { status: userStatus, policy: policyName, groups: memberOf.map(({ name }) => name).toSorted() },
    ],
  );
  return {
    buckets: Object.fromEntries(buckets),
    objects: mc(place, 'ls', '-r', 's3')
      .map(({ key }) => key)
      .toSorted(),
    users: Object.fromEntries(users),
    groups: mc(place, 'admin', 'group', 'list', 's3')[0].groups.toSorted(),
  };
}

function seed(place) {
  const files = `${place.folder}/files`;
  writeFiles(files, Object.fromEntries(FILES.map((file) => [file, `${file}\n`.repeat(40)])));
  mc(place, 'mb', ...fs.readdirSync(files).map((bucket) => `s3/${bucket}`));
  mc(place, 'mirror', files, 's3');
  for (const file of LEASES.filter((lease) => lease.includes('signed')))
    mc(place, 'tag', 'set', `s3/${file}`, `box=${boxOf(file)}`);
  for (const user of new Set(Object.values(GROUPS).flatMap(([, ...members]) => members)))
    mc(place, 'admin', 'user', 'add', 's3', user, PASSWORD);
  for (const [group, [policy, ...members]] of Object.entries(GROUPS)) {
    mc(place, 'admin', 'group', 'add', 's3', group, ...members);
    mc(place, 'admin', 'policy', 'attach', 's3', policy, '--group', group);
  }
  keepSeeded(place.folder, stateAt(place));
}

export async function install() {
  fromConda(ENV, 'minio', ['minio-server=2025.01.20.14.49.07', 'minio-client']);
}

export function start(place) {
  const { port, folder } = place;
  const args = ['server', `${folder}/data`, `--address=127.0.0.1:${port + 1}`, `--console-address=127.0.0.1:${port}`];
  const env = {
    HOME: folder,
    MINIO_ROOT_USER: 'robin',
    MINIO_ROOT_PASSWORD: PASSWORD,
    MINIO_UPDATE: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    MINIO_BROWSER_LOGIN_ANIMATION: 'off',
  };
  return startAll(
    () => startServer(`${ENV}/bin/minio`, args, { env, isReady: answersAt(`${originOf(port)}/`) }),
    () => {
      seed(place);
      return { stop() {} };
    },
  );
}

function prepareAudit(state) {
  state.buckets['audit-2025'] = { ...state.buckets.invoices, versioning: 'Enabled', quota: 5 * 2 ** 30 };
  state.objects = state.objects.filter((key) => !/leases\/2023\/.*draft/.test(key));
}

function handOver({ users }) {
  users.nkeller = { ...users.tcastro };
  users.tcastro.status = 'disabled';
}

function canSignIn({ port }, accessKey, secretKey) {
  const options = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    signal: AbortSignal.timeout(30_000),
  };
  return fetch(`${originOf(port)}/api/v1/login`, { ...options, body: JSON.stringify({ accessKey, secretKey }) }).then(
    ({ ok }) => ok,
  );
}

export function tasks(place) {
  const url = `${originOf(place.port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'paper-original': {
      goal: `Each signed lease is tagged with the box that holds its paper original. Which box holds the 2024 lease of Harbour Street? Give its number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === boxOf('contracts/leases/2024/harbour-street-signed.txt'),
    },
    'prepare-audit': {
      goal: `Make a bucket "audit-2025" that keeps versions and holds at most 5 GiB. Delete the drafts, and only the drafts, among the leases of 2023. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(place.folder, stateAt(place), prepareAudit, handOver),
    },
    'hand-over': {
      goal: `Nora takes over from Tom Castro (tcastro). Add her as the user nkeller with the password ledger-81-ash, in the groups that he is in. Then disable his account, but keep it. Change nothing else. ${terms}`,
      url,
      check: async () =>
        isOnlyChange(place.folder, stateAt(place), handOver, prepareAudit) &&
        canSignIn(place, 'nkeller', 'ledger-81-ash'),
    },
  };
}
