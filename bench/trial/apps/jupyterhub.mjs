// JupyterHub from conda-forge, with a college's accounts and courses. Only the hub runs, and no notebook server.
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromConda, installedIn, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, request, sparePort, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('jupyterhub')}/env`;
const PASSWORD = 'harbour-52-elm';
const TOKEN = 'trial-checks-0123456789abcdef';

const USERS = ['brandt', 'castro', 'dunn', 'ellis', 'ford', 'gale', 'walsh'].flatMap((last) =>
  'ada ben cleo dev eva finn gia hugo'.split(' ').map((first) => `${first}.${last}`),
);
const ADMINS = ['ada.gale', 'hugo.dunn'];
const GROUPS = {
  'statistics-2024': ['ben.ford', 'cleo.dunn', 'dev.gale', 'eva.brandt', 'gia.ellis'],
  'statistics-2025': ['ada.castro', 'ben.walsh', 'cleo.ford', 'dev.dunn', 'finn.ellis', 'gia.brandt', 'hugo.gale'],
  'genomics-2025': ['ada.castro', 'ben.dunn', 'cleo.dunn', 'dev.dunn', 'eva.gale', 'gia.brandt'],
  'gpu-access': ['ada.castro', 'ben.dunn', 'cleo.ford', 'dev.gale', 'gia.brandt', 'hugo.dunn'],
  'summer-school-2023': ['eva.ellis', 'finn.ford'],
  'summer-school-2024': ['eva.ellis', 'gia.walsh'],
  tutors: ADMINS,
};

const configOf = (port, proxyPort) => ({
  JupyterHub: {
    bind_url: originOf(port),
    hub_bind_url: originOf(port + 1),
    default_url: '/hub/home',
    authenticator_class: 'dummy',
    // The base class can start nothing.
    spawner_class: 'jupyterhub.spawner.Spawner',
    services: [{ name: 'checks', api_token: TOKEN }],
    load_roles: [{ name: 'checks', services: ['checks'], scopes: ['admin:users', 'admin:groups'] }],
  },
  ConfigurableHTTPProxy: { api_url: originOf(proxyPort) },
  Authenticator: { admin_users: ['robin', ...ADMINS] },
  DummyAuthenticator: { password: PASSWORD },
});

async function call(port, path, body) {
  const options = { method: body ? 'POST' : 'GET', headers: { authorization: `token ${TOKEN}` } };
  return (await request(`${originOf(port)}/hub/api/${path}`, { ...options, body: JSON.stringify(body) })).json();
}

async function stateAt(port) {
  const [users, groups] = await Promise.all(['users', 'groups'].map((kind) => call(port, kind)));
  return {
    users: keyedBy(
      'name',
      users.map(({ name, admin }) => ({ name, admin })),
    ),
    groups: Object.fromEntries(groups.map(({ name, users }) => [name, users.toSorted()])),
  };
}

async function seed(port) {
  await call(port, 'users', { usernames: USERS.filter((name) => !ADMINS.includes(name)) });
  for (const [name, users] of Object.entries(GROUPS)) await call(port, `groups/${name}`, { users });
}

export async function install() {
  fromConda(ENV, 'jupyterhub', ['jupyterhub=5.4.3', 'python=3.11']);
}

export async function start({ port, folder }) {
  writeFiles(folder, { 'hub.json': JSON.stringify(configOf(port, await sparePort())) });
  const server = await startServer(`${ENV}/bin/jupyterhub`, ['-f', `${folder}/hub.json`], {
    cwd: folder,
    env: { PATH: `${ENV}/bin`, HOME: folder },
    isReady: answersAt(`${originOf(port)}/hub/health`),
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

function changeAccounts({ users }) {
  for (const name of ['iris.novak', 'jon.reyes']) users[name] = { name, admin: false };
  users['finn.walsh'].admin = true;
}

function newCourse({ groups }) {
  groups['climate-2025'] = ['cleo.gale', 'eva.ford'];
  delete groups['summer-school-2023'];
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  const student = GROUPS['statistics-2025'].find(
    (name) => GROUPS['genomics-2025'].includes(name) && !GROUPS['gpu-access'].includes(name),
  );
  return {
    'without-gpu': {
      goal: `Students who take both statistics and genomics in 2025 should be in the group with access to the GPUs, but one is not. Who? Give the user name with \`done NAME\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        String(answer).trim().toLowerCase() === student &&
        isUnchanged(folder, await stateAt(port), changeAccounts, newCourse),
    },
    'change-accounts': {
      goal: `Make ordinary accounts for two new students, iris.novak and jon.reyes, and make Finn Walsh an administrator. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), changeAccounts, newCourse),
    },
    'new-course': {
      goal: `Make a group "climate-2025" with Cleo Gale and Eva Ford in it, and delete the group of the older summer school. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, await stateAt(port), newCourse, changeAccounts),
    },
  };
}
