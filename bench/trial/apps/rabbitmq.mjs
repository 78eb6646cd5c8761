// RabbitMQ's management console from Debian, with a shop's exchanges, queues and users. It takes no AMQP client.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, writeFiles } from '../hosting/programs.mjs';
import { originOf, request, sparePort, startAll, startServer } from '../hosting/servers.mjs';

const PASSWORD = 'harbour-52-elm';
const VHOSTS = ['shop', 'shop-staging'];
/** Each queue's exchange and routing key. */
const QUEUES = {
  'billing.credit-notes': ['orders', 'order.refunded.eu'],
  'billing.invoices': ['orders', 'order.paid.*'],
  'billing.refunds': ['orders', 'order.refunded.us'],
  'billing.refunds-eu': ['orders-v1', 'order.refunded.eu'],
  'mail.newsletter': ['customers', 'customer.subscribed'],
  'mail.receipts': ['orders', 'order.paid.*'],
  'mail.receipts-v1': ['orders-v1', 'order.paid.*'],
  'mail.welcome': ['customers', 'customer.created'],
  'warehouse.labels': ['orders', 'order.packed.*'],
  'warehouse.picking': ['orders', 'order.paid.*'],
  'warehouse.returns': ['orders', 'order.returned.*'],
};
const POLICIES = { credit: ['^billing\\.credit', 3500], billing: ['^billing\\.', 8000], mail: ['^mail\\.', 20_000] };
const USERS = {
  robin: 'administrator',
  billing: '',
  reports: 'monitoring',
  'reports-old': 'monitoring',
  warehouse: '',
};

const inEachVhost = (make) => VHOSTS.flatMap((vhost, v) => make(v).map((record) => ({ vhost, ...record })));
const DURABLE = { durable: true, auto_delete: false, arguments: {} };
const DEFINITIONS = {
  vhosts: VHOSTS.map((name) => ({ name })),
  users: Object.entries(USERS).map(([name, tags]) => ({ name, tags, password: PASSWORD })),
  permissions: inEachVhost(() =>
    Object.keys(USERS).map((user) => ({ user, configure: '.*', write: '.*', read: '.*' })),
  ),
  exchanges: inEachVhost(() =>
    ['customers', 'orders', 'orders-v1', 'rejected'].map((name) => ({ name, type: 'topic', ...DURABLE })),
  ),
  queues: inEachVhost(() => Object.keys(QUEUES).map((name) => ({ name, ...DURABLE }))),
  bindings: inEachVhost(() =>
    Object.entries(QUEUES).map(([destination, [source, key]]) => ({
      source,
      destination,
      destination_type: 'queue',
      routing_key: key,
      arguments: {},
    })),
  ),
  policies: inEachVhost((v) =>
    Object.entries(POLICIES).map(([name, [pattern, length]], n) => ({
      name,
      pattern,
      'apply-to': 'queues',
      priority: 3 - n,
      definition: { 'max-length': length / (1 + v * 9) },
    })),
  ),
};

const configOf = ({ port, folder }) => `listeners.tcp = none
management.tcp.ip = 127.0.0.1
management.tcp.port = ${port}
load_definitions = ${folder}/definitions.json
`;

/** A hash is four bytes of salt, and the SHA-256 of them and the password. */
function hasPassword({ password_hash: stored }, password) {
  const bytes = Buffer.from(stored, 'base64');
  return createHash('sha256').update(bytes.subarray(0, 4)).update(password).digest().equals(bytes.subarray(4));
}

async function stateAt(port) {
  const headers = { authorization: `Basic ${btoa(`robin:${PASSWORD}`)}` };
  const all = await (await request(`${originOf(port)}/api/definitions`, { headers })).json();
  const by = (records, ...fields) =>
    Object.fromEntries(records.map((record) => [fields.map((field) => record[field]).join(' '), record]));
  // The form names the default type, and the definitions do not.
  for (const queue of all.queues)
    if (queue.arguments['x-queue-type'] === 'classic') delete queue.arguments['x-queue-type'];
  const users = all.users.map((user) => ({
    name: user.name,
    tags: user.tags,
    password: [PASSWORD, 'ledger-81-ash'].find((password) => hasPassword(user, password)),
  }));
  return {
    vhosts: all.vhosts.map(({ name }) => name).toSorted(),
    users: keyedBy('name', users),
    permissions: by(all.permissions, 'vhost', 'user'),
    exchanges: by(all.exchanges, 'vhost', 'name'),
    queues: by(all.queues, 'vhost', 'name'),
    policies: by(all.policies, 'vhost', 'name'),
    bindings: all.bindings.map((b) => `${b.vhost} ${b.source} ${b.routing_key} ${b.destination}`).toSorted(),
  };
}

export async function install() {
  fromDebian(['rabbitmq-server']);
}

export async function start({ port, folder }) {
  writeFiles(folder, {
    'rabbitmq.conf': configOf({ port, folder }),
    'definitions.json': JSON.stringify(DEFINITIONS),
    plugins: '[rabbitmq_management].',
  });
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: 'C.UTF-8',
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: await sparePort(),
    RABBITMQ_NODENAME: 'shop@localhost',
    RABBITMQ_DIST_PORT: port + 1,
    RABBITMQ_CONFIG_FILE: `${folder}/rabbitmq.conf`,
    RABBITMQ_ENABLED_PLUGINS_FILE: `${folder}/plugins`,
    RABBITMQ_MNESIA_BASE: `${folder}/data`,
    RABBITMQ_LOG_BASE: `${folder}/log`,
    ERL_FLAGS: '+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}',
  };
  // Erlang would otherwise start a name server that outlives the trial.
  return startAll(
    () =>
      startServer('epmd', [], { env, isReady: async () => execFileSync('epmd', ['-names'], { env, stdio: 'pipe' }) }),
    () =>
      startServer('/usr/lib/rabbitmq/bin/rabbitmq-server', [], {
        env,
        cwd: folder,
        async isReady() {
          const state = await stateAt(port);
          keepSeeded(folder, state);
          return state.bindings.length === DEFINITIONS.bindings.length;
        },
      }),
  );
}

function addQueue(state) {
  const [vhost, name] = ['shop', 'mail.shipping'];
  state.queues[`shop ${name}`] = {
    vhost,
    name,
    ...DURABLE,
    arguments: { 'x-message-ttl': 3_600_000, 'x-dead-letter-exchange': 'rejected' },
  };
  delete state.queues['shop mail.receipts-v1'];
  const kept = state.bindings.filter((binding) => !/^shop .* mail\.receipts-v1$/.test(binding));
  state.bindings = [...kept, `shop orders order.shipped.* ${name}`].toSorted();
}

function admitAuditor({ users, permissions }) {
  users.auditor = { name: 'auditor', tags: ['monitoring'], password: 'ledger-81-ash' };
  permissions['shop auditor'] = { vhost: 'shop', user: 'auditor', configure: '^$', write: '^$', read: '^billing' };
  delete permissions['shop reports-old'];
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'queue-limit': {
      goal: `In the virtual host "shop", a message sent to the exchange "orders" with the key order.refunded.eu lands in one queue. How many messages may that queue hold at most? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === POLICIES.credit[1],
    },
    'add-queue': {
      goal: `In the virtual host "shop", add a durable queue mail.shipping that gets order.shipped.* from the exchange "orders". By the queue's own arguments, its messages expire after an hour and then go to the exchange "rejected". Delete the queue mail.receipts-v1 there. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), addQueue, admitAuditor),
    },
    'admit-auditor': {
      goal: `Add a monitoring user "auditor" with the password ledger-81-ash. In the virtual host "shop" only, it may read what matches ^billing, and configure and write nothing (^$). Take away the access of "reports-old" to "shop", but not to the staging host. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), admitAuditor, addQueue),
    },
  };
}
