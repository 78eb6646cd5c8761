// Consul's development agent from conda-forge, with a shop's services and settings. The services are only records.
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromConda, installedIn, writeFiles } from '../hosting/programs.mjs';
import { originOf, request, sparePort, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('consul')}/env`;

const NODES = ['quay-1', 'quay-2', 'quay-3', 'quay-4'];
const SERVICES = 'storefront storefront-beta basket payments payments-sandbox ledger stock search old-crm crm'.split(
  ' ',
);
const TROUBLES = {
  'payments quay-2': ['warning', 'Slow: 212 jobs are waiting'],
  'payments quay-3': ['critical', 'Stalled: 1874 jobs are waiting'],
  'payments-sandbox quay-1': ['critical', 'Stalled: 655 jobs are waiting'],
  'stock quay-3': ['critical', 'Stalled: 3090 jobs are waiting'],
};
const INTENTIONS = [
  ['storefront', 'basket', 'allow'],
  ['storefront', 'payments', 'allow'],
  ['storefront-beta', 'payments-sandbox', 'allow'],
  ['payments', 'ledger', 'allow'],
  ['old-crm', 'ledger', 'allow'],
  ['crm', 'ledger', 'allow'],
  ['crm', 'old-crm', 'allow'],
  ['old-crm', 'payments', 'deny'],
  ['search', 'ledger', 'deny'],
];
const SETTINGS = ['production', 'staging'].flatMap((stage, s) =>
  ['basket', 'payments', 'payments-sandbox', 'search'].flatMap((service, n) =>
    Object.entries({
      'log-level': s ? 'debug' : 'warn',
      retries: 2 + n + s,
      'timeout-ms': 1500 + n * 350 + s * 2400,
      'timeout-ms-old': 900 + n * 50,
    }).map(([name, value]) => [`shop/${stage}/${service}/${name}`, String(value)]),
  ),
);

const read = async (port, path) => (await request(`${originOf(port)}/v1/${path}`)).json();
const write = (port, path, body, method = 'PUT') => request(`${originOf(port)}/v1/${path}`, { method, body });

async function stateAt(port) {
  const [keys, intentions] = await Promise.all([read(port, 'kv/?recurse'), read(port, 'connect/intentions')]);
  return {
    // A slash would make a key look like a path in the state.
    keys: Object.fromEntries(keys.map(({ Key, Value }) => [Key.replaceAll('/', ' '), atob(Value ?? '').trim()])),
    intentions: keyedBy(
      'route',
      intentions.map(({ SourceName, DestinationName, Action, Description = '' }) => ({
        route: `${SourceName} to ${DestinationName}`,
        action: Action,
        description: Description.trim(),
      })),
    ),
  };
}

async function seed(port) {
  for (const [s, Service] of SERVICES.entries())
    for (const [n, Node] of NODES.entries()) {
      const [Status, Output] = TROUBLES[`${Service} ${Node}`] ?? [
        'passing',
        `${(s * 7 + n * 3) % 19} jobs are waiting`,
      ];
      const ID = `${Service}-${n + 1}`;
      const entry = {
        Node,
        Address: `127.0.1.${n + 1}`,
        Service: { ID, Service, Port: 8100 + s * 10, Tags: [`v${1 + (s % 3)}`] },
        Check: { CheckID: `queue-${ID}`, Name: 'Work queue', ServiceID: ID, Status, Output },
      };
      await write(port, 'catalog/register', JSON.stringify(entry));
    }
  for (const [key, value] of SETTINGS) await write(port, `kv/${key}`, value);
  for (const [SourceName, DestinationName, Action] of INTENTIONS)
    await write(port, 'connect/intentions', JSON.stringify({ SourceName, DestinationName, Action }), 'POST');
}

export async function install() {
  fromConda(ENV, 'consul', ['consul=1.7.3']);
}

export async function start({ port, folder }) {
  const config = {
    node_name: 'harbour',
    bind_addr: '127.0.0.1',
    client_addr: '127.0.0.1',
    ports: { http: port, server: port + 1, serf_lan: await sparePort(), serf_wan: -1, dns: -1, grpc: -1 },
    disable_update_check: true,
    log_level: 'err',
  };
  writeFiles(folder, { 'consul.json': JSON.stringify(config) });
  let seeding;
  return startServer(`${ENV}/bin/consul`, ['agent', '-dev', `-config-file=${folder}/consul.json`], {
    env: { HOME: folder, CHECKPOINT_DISABLE: '1' },
    async isReady() {
      if (!(await read(port, 'catalog/services')).consul) return false;
      seeding ??= seed(port);
      await seeding;
      keepSeeded(folder, await stateAt(port));
      return true;
    },
  });
}

function copyTimeout({ keys }) {
  keys['shop production payments timeout-ms'] = keys['shop staging payments timeout-ms'];
  delete keys['shop production payments timeout-ms-old'];
}

function fenceBeta({ intentions }) {
  const route = 'storefront-beta to payments';
  intentions[route] = { route, action: 'deny', description: 'No real money in beta' };
  delete intentions['old-crm to ledger'];
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/ui/`;
  return {
    'waiting-jobs': {
      goal: 'One instance of the real payments service is failing outright, not just warning. How many jobs does its health check say are waiting? Give the number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) =>
        Number(answer) === 1874 && isUnchanged(folder, await stateAt(port), copyTimeout, fenceBeta),
    },
    'copy-timeout': {
      goal: "In the shop's stored settings, give payments in production the same timeout that it has in staging, and remove its leftover old timeout from production. Change nothing else.",
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), copyTimeout, fenceBeta),
    },
    'fence-beta': {
      goal: 'Forbid the beta storefront to connect to the real payments service, with the note "No real money in beta". Also remove the rule that lets the old CRM reach the ledger. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), fenceBeta, copyTimeout),
    },
  };
}
