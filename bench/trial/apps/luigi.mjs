// Luigi's scheduler from conda-forge, with a chain of shops' daily jobs. The jobs and their workers are only records.
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded } from '../hosting/changes.mjs';
import { fromConda, installedIn, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, request, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('luigi')}/env`;
const THEME = `${ENV}/lib/python3.11/site-packages/luigi/static/visualiser/lib/AdminLTE/css/AdminLTE.min.css`;
const YEAR_S = 365 * 24 * 3600;

const SHOPS = ['brno', 'gent', 'graz', 'lille', 'porto', 'turku'];
const DATES = ['2025-03-10', '2025-03-11', '2025-03-12', '2025-03-13'];
const WORKERS = ['etl-01', 'etl-02', 'reports-01', 'reports-02'];
const RESOURCES = { warehouse_db: 4, warehouse_db_replica: 6, sftp_connections: 8, mail_gateway: 2 };
const REJECTED = { 'gent 2025-03-11': 37, 'graz 2025-03-12': 58, 'porto 2025-03-12': 114, 'turku 2025-03-12': 23 };
const FETCH_ERRORS = {
  'brno 2025-03-13': 'TimeoutError: the till server did not answer in 300 s',
  'gent 2025-03-13': 'PermissionError: the till server refused our key',
  'lille 2025-03-13': 'TimeoutError: the till server did not answer in 300 s',
};

const idOf = (family, params) => [family, ...Object.values(params)].join('_').replaceAll('-', '_');
const jobOf = (family, params, rest) => ({ task_id: idOf(family, params), family, params, ...rest });
const failure = (error) => ({
  status: 'FAILED',
  expl: JSON.stringify(`Traceback (most recent call last):\n  File "sales.py", line 84, in run\n${error}`),
});

function jobsOfShop(date, shop, n) {
  const [params, worker] = [{ date, shop }, WORKERS[n % 2]];
  const [error, rejected] = [FETCH_ERRORS, REJECTED].map((outcomes) => outcomes[`${shop} ${date}`]);
  const fetch = jobOf('FetchSales', params, { worker, ...(error ? failure(error) : { status: 'DONE' }) });
  const end = rejected ? failure(`ValueError: ${rejected} receipts have no VAT rate`) : {};
  const status = error ? 'PENDING' : 'DONE';
  return [fetch, jobOf('LoadSales', params, { worker, deps: [fetch.task_id], status, ...end })];
}
const JOBS = DATES.flatMap((date, d) => {
  const jobs = SHOPS.flatMap((shop, n) => jobsOfShop(date, shop, n));
  const status = jobs.every((job) => job.status === 'DONE') ? 'DONE' : 'PENDING';
  const deps = SHOPS.map((shop) => idOf('LoadSales', { date, shop }));
  return [...jobs, jobOf('DailyReport', { date }, { worker: WORKERS[2 + (d % 2)], deps, status })];
});

// With these delays nothing is retried, forgotten or taken for dead during a trial.
const configOf = (folder) => `[scheduler]
state_path = ${folder}/state.pickle
retry_delay = ${YEAR_S}
remove_delay = ${YEAR_S}
worker_disconnect_delay = ${YEAR_S}
[resources]
${Object.entries(RESOURCES)
  .map((pair) => pair.join(' = '))
  .join('\n')}
`;

async function call(port, method, data = {}) {
  const query = new URLSearchParams({ data: JSON.stringify(data) });
  return (await (await request(`${originOf(port)}/api/${method}?${query}`)).json()).response;
}

async function stateAt(port) {
  const [jobs, workers, resources, { paused }] = await Promise.all(
    ['task_list', 'worker_list', 'resource_list', 'is_paused'].map((method) => call(port, method)),
  );
  return {
    jobs: Object.fromEntries(Object.entries(jobs).map(([id, { status }]) => [id, status])),
    workers: Object.fromEntries(workers.map(({ name, state }) => [name, state])),
    resources: Object.fromEntries(resources.map(({ name, num_total }) => [name, num_total])),
    paused,
  };
}

async function seed(port) {
  for (const job of JOBS) await call(port, 'add_task', job);
  for (const worker of WORKERS) {
    const first_task = JOBS.findLast((job) => job.worker === worker).task_id;
    await call(port, 'add_worker', { worker, info: { host: worker, username: 'batch', workers: 2, first_task } });
  }
}

export async function install() {
  fromConda(ENV, 'luigid', ['luigi=3.8.0', 'python=3.11']);
  // Its theme asks an outside host for a font. The file is replaced, as it may be a link into conda's cache.
  fs.writeFileSync(`${THEME}.new`, fs.readFileSync(THEME, 'utf8').replace(/@import url\(https:.*?\);/, ''));
  fs.renameSync(`${THEME}.new`, THEME);
}

export async function start({ port, folder }) {
  writeFiles(folder, { 'luigi.cfg': configOf(folder) });
  const server = await startServer(`${ENV}/bin/luigid`, ['--address', '127.0.0.1', '--port', port], {
    cwd: folder,
    env: { PATH: `${ENV}/bin`, HOME: folder },
    isReady: answersAt(`${originOf(port)}/api/is_paused`),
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

function retryTimeouts({ jobs }) {
  for (const shop of ['brno', 'lille']) jobs[idOf('FetchSales', { date: '2025-03-13', shop })] = 'PENDING';
}

function prepareMaintenance(state) {
  state.resources.warehouse_db = 1;
  state.resources.warehouse_db_replica = 10;
  state.paused = true;
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const receipts = SHOPS.reduce((sum, shop) => sum + (REJECTED[`${shop} 2025-03-12`] ?? 0), 0);
  return {
    'bad-receipts': {
      goal: 'The daily report for 12 March 2025 is held up, because the sales of some shops could not be loaded. How many receipts of that day lack a VAT rate, in all? Give the number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) =>
        Number(answer) === receipts && isUnchanged(folder, await stateAt(port), retryTimeouts, prepareMaintenance),
    },
    'retry-timeouts': {
      goal: 'Fetching the sales failed for some shops. Put the fetches that only timed out back in the queue, so that they are tried again, and leave every other failure as it is. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), retryTimeouts, prepareMaintenance),
    },
    'prepare-maintenance': {
      goal: 'The warehouse database is due for maintenance. Limit it to 1 job at a time, allow 10 on its replica, and pause the scheduler so that it hands out no new work. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), prepareMaintenance, retryTimeouts),
    },
  };
}
