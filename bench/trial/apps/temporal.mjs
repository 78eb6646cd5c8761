// Temporal's development server and its interface from conda-forge, with a shop's workflows. No worker runs them.
import { execFileSync } from 'node:child_process';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromConda, installedIn } from '../hosting/programs.mjs';
import { originOf, request, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('temporal')}/env`;

const WORKFLOWS = [
  ...Array.from({ length: 10 }, (_, n) => ({
    id: `order-${5101 + n}`,
    type: 'ShipOrder',
    input: { parcels: 1 + (n % 3) },
  })),
  ...[5102, 5107, 5110].map((order) => ({ id: `refund-${order}`, type: 'RefundOrder', input: { euros: order % 97 } })),
  ...['january', 'february'].map((month) => ({ id: `import-${month}`, type: 'ImportCatalogLegacy', input: { month } })),
  { id: 'import-march', type: 'ImportCatalog', input: { month: 'march' } },
];
const SIGNALS = [
  ['order-5107', 'changeAddress', { postcode: 4050 }],
  ['order-5107', 'changeAddress', { postcode: 4470 }],
  ['order-5107', 'changeBillingAddress', { postcode: 8010 }],
  ['order-5101', 'changeAddress', { postcode: 9000 }],
];
const SCHEDULES = ['sales-report', 'sales-report-old', 'stock-count', 'newsletter'];

function temporal({ port, folder }, ...args) {
  const env = { HOME: folder, TEMPORAL_ADDRESS: `127.0.0.1:${port + 1}` };
  execFileSync(`${ENV}/bin/temporal`, args, { env, stdio: 'pipe' });
}

const read = async (port, path) => (await request(`${originOf(port)}/api/v1/namespaces/default/${path}`)).json();
const dataOf = (input) => input?.payloads?.[0] && JSON.parse(atob(input.payloads[0].data));

/** What was done to a workflow, by its history. */
async function workflowAt(port, id) {
  const { events } = (await read(port, `workflows/${id}/history`)).history;
  const all = (kind) => events.map((event) => event[`workflowExecution${kind}EventAttributes`]).filter(Boolean);
  const [{ workflowType, taskQueue, input }] = all('Started');
  return {
    id,
    start: [workflowType.name, taskQueue.name, dataOf(input) ?? null],
    signals: all('Signaled').map((signal) => [signal.signalName, dataOf(signal.input) ?? null]),
    // The interface adds a sentence of its own to a reason.
    terminated: all('Terminated').map(({ reason = '' }) => /replaced/i.test(reason)),
    cancellations: all('CancelRequested').length,
  };
}

async function scheduleAt(port, id) {
  const { state } = (await read(port, `schedules/${id}`)).schedule;
  return { id, paused: state.paused ?? false, isExplained: /stocktaking/i.test(state.notes ?? '') };
}

async function stateAt(port) {
  const [{ executions = [] }, { schedules = [] }] = await Promise.all([
    read(port, 'workflows'),
    read(port, 'schedules'),
  ]);
  return {
    workflows: keyedBy(
      'id',
      await Promise.all(executions.map(({ execution }) => workflowAt(port, execution.workflowId))),
    ),
    schedules: keyedBy('id', await Promise.all(schedules.map(({ scheduleId }) => scheduleAt(port, scheduleId)))),
  };
}

function seed(place) {
  const queue = ['--task-queue', 'shop'];
  // Once in four years, so that none runs in a trial.
  for (const id of SCHEDULES)
    temporal(place, 'schedule', 'create', '-s', id, '--cron', '0 3 29 2 *', '--type', 'RunJob', ...queue);
  for (const { id, type, input } of WORKFLOWS)
    temporal(place, 'workflow', 'start', '-w', id, '--type', type, '-i', JSON.stringify(input), ...queue);
  for (const [id, name, input] of SIGNALS)
    temporal(place, 'workflow', 'signal', '-w', id, '--name', name, '-i', JSON.stringify(input));
}

export async function install() {
  fromConda(ENV, 'temporal', ['temporalio-cli=1.7.0']);
}

export function start(place) {
  const { port, folder } = place;
  const args = [
    'server',
    'start-dev',
    '--ip=127.0.0.1',
    `--port=${port + 1}`,
    `--ui-port=${port}`,
    '--dynamic-config-value=frontend.enableServerVersionCheck=false',
  ];
  let isSeeded = false;
  return startServer(`${ENV}/bin/temporal`, args, {
    env: { HOME: folder, TEMPORAL_VERSION_CHECK_DISABLED: '1' },
    async isReady() {
      await read(port, 'workflows');
      if (!isSeeded) seed(place);
      isSeeded = true;
      const state = await stateAt(port);
      keepSeeded(folder, state);
      return Object.keys({ ...state.workflows, ...state.schedules }).length === WORKFLOWS.length + SCHEDULES.length;
    },
  });
}

function stopImports({ workflows }) {
  for (const id of ['import-january', 'import-february']) workflows[id].terminated = [true];
  workflows['refund-5107'].signals = [['approve', { by: 'robin' }]];
}

function holdStock({ schedules, workflows }) {
  Object.assign(schedules['stock-count'], { paused: true, isExplained: true });
  delete schedules['sales-report-old'];
  workflows['order-5110'].cancellations = 1;
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  return {
    'latest-postcode': {
      goal: 'The delivery address of order 5107 was changed after its shipping began. To which postcode will it go now? Give it with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) => Number(answer) === 4470,
    },
    'stop-imports': {
      goal: 'Terminate the workflows of the legacy catalog import, with the reason "Replaced". Send the refund of order 5107 the signal "approve" with the data {"by":"robin"}. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), stopImports, holdStock),
    },
    'hold-stock': {
      goal: 'Pause the schedule of the stock job, with the reason "Stocktaking", and delete the old schedule of the report. Ask the workflow that ships order 5110 to cancel, without terminating it. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), holdStock, stopImports),
    },
  };
}
