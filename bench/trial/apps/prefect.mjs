// Prefect's server from conda-forge, with a shop's nightly jobs. The runs are only records, and no worker takes any.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromConda, installedIn, prepareOnce } from '../hosting/programs.mjs';
import { answersAt, originOf, request, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('prefect')}/env`;
const TEMPLATE = `${installedIn('prefect')}/template`;

const FLOWS = ['import-orders', 'import-returns', 'send-invoices', 'rebuild-search'];
const DEPLOYMENTS = FLOWS.flatMap((flow) => ['production', 'staging'].map((stage) => ({ flow, stage })));
const ADJECTIVES = 'amber brisk calm dapper eager fuzzy gentle hasty'.split(' ');
const ANIMALS = 'otter heron lynx marten'.split(' ');
const RUNS = DEPLOYMENTS.flatMap((_, d) =>
  ANIMALS.map((animal, n) => ({
    name: `${ADJECTIVES[(d + n * 3) % 8]}-${animal}`,
    deployment: d,
    rejected: (d + n) % 2 === 1 && d < 5 ? 11 + (((d * 4 + n) * 37) % 80) : 0,
  })),
);
const VARIABLES = { batch_size_production: 500, batch_size_staging: 50, invoice_due_days: 30, old_warehouse_id: 17 };
const PARAMETERS = {
  type: 'object',
  title: 'Parameters',
  properties: {
    region: { title: 'region', type: 'string', position: 0 },
    max_rows: { title: 'max_rows', type: 'integer', position: 1 },
  },
};

const envOf = (folder) => ({
  PATH: `${ENV}/bin`,
  HOME: folder,
  PREFECT_HOME: folder,
  DO_NOT_TRACK: '1',
  PREFECT_SERVER_ANALYTICS_ENABLED: 'false',
  PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: 'false',
  PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: 'false',
  // The logos of the stock blocks are on an outside host.
  PREFECT_API_BLOCKS_REGISTER_ON_START: 'false',
});

async function post(port, path, body = {}) {
  const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return (await request(`${originOf(port)}/api/${path}`, options)).json();
}

async function stateAt(port) {
  const [deployments, variables, runs] = await Promise.all(
    ['deployments', 'variables', 'flow_runs'].map((kind) => post(port, `${kind}/filter`)),
  );
  const nameOf = (id) => deployments.find((deployment) => deployment.id === id)?.name;
  return {
    deployments: keyedBy(
      'name',
      deployments.map(({ name, paused, parameters, schedules }) => ({
        name,
        paused,
        parameters,
        schedules: schedules.length,
      })),
    ),
    variables: Object.fromEntries(variables.map(({ name, value }) => [name, value])),
    runs: keyedBy(
      'name',
      runs.map(({ name, deployment_id, parameters }) => ({ name, deployment: nameOf(deployment_id), parameters })),
    ),
  };
}

async function seed(port) {
  const deployments = [];
  for (const { flow, stage } of DEPLOYMENTS) {
    const { id } = await post(port, 'flows/', { name: flow });
    deployments.push(
      await post(port, 'deployments/', {
        name: `${flow}-${stage}`,
        flow_id: id,
        tags: [stage],
        parameters: { region: 'north', max_rows: 1000 },
        parameter_openapi_schema: PARAMETERS,
      }),
    );
  }
  for (const { name, deployment, rejected } of RUNS) {
    const { id: deployment_id, flow_id, tags, parameters } = deployments[deployment];
    const state = { type: 'RUNNING' };
    const { id } = await post(port, 'flow_runs/', { name, flow_id, deployment_id, tags, parameters, state });
    const end = { type: rejected ? 'FAILED' : 'COMPLETED' };
    await post(port, `flow_runs/${id}/set_state`, { state: end, force: true });
    const lines = [
      'Reading the input',
      rejected ? `Stopped: ${rejected} rows were rejected` : 'All rows were accepted',
    ];
    const logs = lines.map((message, n) => ({
      name: 'prefect.flow_runs',
      level: n && rejected ? 40 : 20,
      message,
      timestamp: new Date(Date.now() + n).toISOString(),
      flow_run_id: id,
    }));
    await post(port, 'logs/', logs);
  }
  for (const [name, value] of Object.entries(VARIABLES)) await post(port, 'variables/', { name, value });
}

export async function install() {
  fromConda(ENV, 'prefect', ['prefect=3.6.23', 'python=3.11', 'sqlalchemy=2.0', 'greenlet']);
  await prepareOnce(TEMPLATE, () => {
    execFileSync(`${ENV}/bin/prefect`, ['server', 'database', 'upgrade', '-y'], { env: envOf(TEMPLATE) });
  });
}

export async function start({ port, folder }) {
  fs.cpSync(TEMPLATE, folder, { recursive: true });
  const args = ['server', 'start', '--host', '127.0.0.1', '--port', port, '--no-services'];
  const server = await startServer(`${ENV}/bin/prefect`, args, {
    env: { ...envOf(folder), PREFECT_UI_API_URL: `${originOf(port)}/api` },
    isReady: answersAt(`${originOf(port)}/api/health`),
  });
  try {
    await seed(port);
    keepSeeded(folder, await stateAt(port));
  } catch (error) {
    await server.stop();
    throw error;
  }
  return server;
}

function catchUp({ runs }) {
  const name = 'south-catch-up';
  runs[name] = { name, deployment: 'import-returns-production', parameters: { region: 'south', max_rows: 2500 } };
}

function tidyVariables({ variables }) {
  variables.batch_size_staging = variables.batch_size_production;
  variables.reminder_days = 14;
  delete variables.old_warehouse_id;
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const rejected = RUNS.filter(({ deployment }) => deployment === 0).reduce((sum, run) => sum + run.rejected, 0);
  return {
    'rejected-rows': {
      goal: 'Some runs of the import of orders in production have failed. How many rows did they reject in all? Give the number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) =>
        Number(answer) === rejected && isUnchanged(folder, await stateAt(port), catchUp, tidyVariables),
    },
    'catch-up': {
      goal: 'Order one extra run of the import of returns in production, named "south-catch-up", for the region "south" and at most 2500 rows. It need not start, and later runs must keep their usual values. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), catchUp, tidyVariables),
    },
    'tidy-variables': {
      goal: "Among the stored variables, give staging the same batch size as production, remove the old warehouse's id, and add reminder_days with the number 14. Change nothing else.",
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), tidyVariables, catchUp),
    },
  };
}
