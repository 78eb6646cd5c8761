// Deluge from Debian, with a radio station's recordings. They have no tracker, and it looks for no peer.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, writeFiles } from '../hosting/programs.mjs';
import { originOf, request, sparePort, startAll, startServer } from '../hosting/servers.mjs';
import { contentOf, torrentFileOf } from '../hosting/torrents.mjs';

/** Deluge's own first password. */
const PASSWORD = 'deluge';
const HOST_ID = 'a'.repeat(32);

const SHOWS = { 'Harbour Talk': 'talk', 'Harbour Talk Extra': 'talk', 'Night Jazz': 'music', 'Folk Hour': 'music' };
const TORRENTS = Object.entries(SHOWS).flatMap(([show, label], s) =>
  [1, 2, 3, 4, 5].map((season) => ({
    name: `${show} season ${season}`,
    files: ['notes.txt', ...Array.from({ length: 2 + ((s + season) % 4) }, (_, n) => `episode-${n + 1}.ogg`)],
    label,
    isPaused: (s * 5 + season) % 3 === 2,
    minutes: 120 + (((s * 5 + season) * 137) % 400),
  })),
);
const ASKED = TORRENTS.filter(({ label, isPaused }) => label === 'music' && isPaused);

const configOf = (values, file = 1) => JSON.stringify({ file, format: 1 }) + JSON.stringify(values);

const filesOf = ({ port, folder }, peerPort) => ({
  auth: 'localclient:harbour-52-elm:10\n',
  'hostlist.conf': configOf({ hosts: [[HOST_ID, '127.0.0.1', port + 1, 'localclient', 'harbour-52-elm']] }, 3),
  'web.conf': configOf({ interface: '127.0.0.1', port, default_daemon: HOST_ID, first_login: false }, 2),
  'core.conf': configOf({
    ...Object.fromEntries(
      'send_info new_release_check allow_remote random_port dht upnp natpmp utpex lsd'
        .split(' ')
        .map((key) => [key, false]),
    ),
    daemon_port: port + 1,
    listen_interface: '127.0.0.1',
    outgoing_interface: '127.0.0.1',
    listen_ports: [peerPort, peerPort],
    download_location: `${folder}/data`,
    max_active_seeding: 50,
    max_active_limit: 60,
    enabled_plugins: ['Label'],
  }),
});

/** Signs in, and resolves to a function that calls the API. */
async function connect(port) {
  const post = (method, params, cookie = '') =>
    request(`${originOf(port)}/json`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie },
      body: JSON.stringify({ id: 1, method, params }),
    });
  const [cookie] = (await post('auth.login', [PASSWORD])).headers.get('set-cookie').split(';');
  async function call(method, ...params) {
    const { result, error } = await (await post(method, params, cookie)).json();
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  if (!(await call('web.connected'))) await call('web.connect', HOST_ID);
  return call;
}

const FIELDS = 'name label state max_upload_speed max_download_speed max_connections download_location'.split(' ');
const SETTINGS =
  'max_upload_speed max_download_speed max_connections_global max_upload_speed_per_torrent max_connections_per_torrent max_active_limit max_active_seeding max_active_downloading queue_new_to_top add_paused dht lsd upnp'.split(
    ' ',
  );

async function stateAt({ port, folder }) {
  const call = await connect(port);
  const torrents = Object.values(await call('core.get_torrents_status', {}, FIELDS));
  return {
    torrents: keyedBy(
      'name',
      torrents.map(({ state, ...rest }) => ({ ...rest, isPaused: state === 'Paused' })),
    ),
    labels: (await call('label.get_labels')).toSorted(),
    settings: await call('core.get_config_values', SETTINGS),
    files: fs.readdirSync(`${folder}/data`, { recursive: true }).toSorted(),
  };
}

async function seed({ port, folder }) {
  const call = await connect(port);
  for (const label of new Set(Object.values(SHOWS))) await call('label.add', label);
  for (const torrent of TORRENTS) {
    const { name, files, label, isPaused, minutes } = torrent;
    writeFiles(`${folder}/data/${name}`, Object.fromEntries(files.map((file) => [file, contentOf(name, file)])));
    const data = torrentFileOf(torrent, `Runs for ${minutes} minutes`).toString('base64');
    const id = await call('core.add_torrent_file', `${name}.torrent`, data, { seed_mode: true, add_paused: isPaused });
    await call('label.set_torrent', id, label);
  }
}

export async function install() {
  fromDebian(['deluged', 'deluge-web']);
}

export async function start(place) {
  const { port, folder } = place;
  const config = `${folder}/config`;
  writeFiles(config, filesOf(place, await sparePort()));
  const args = ['--do-not-daemonize', '--config', config];
  const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8' };
  let seeding;
  return startAll(
    () =>
      startServer('deluged', [...args, '--ui-interface', '127.0.0.1'], {
        env,
        isReady: () => once(net.connect(port + 1, '127.0.0.1').end(), 'connect'),
      }),
    () =>
      startServer('deluge-web', args, {
        env,
        async isReady() {
          await (await connect(port))('label.get_labels');
          seeding ??= seed(place);
          await seeding;
          const state = await stateAt(place);
          keepSeeded(folder, state);
          return TORRENTS.every(({ name, isPaused }) => state.torrents[name].isPaused === isPaused);
        },
      }),
  );
}

function shelveSeasons(state) {
  state.labels = [...state.labels, 'archive'].toSorted();
  for (const show of ['Harbour Talk', 'Harbour Talk Extra']) state.torrents[`${show} season 1`].label = 'archive';
  delete state.torrents['Folk Hour season 1'];
}

function shareLine({ settings, torrents }) {
  Object.assign(settings, { max_upload_speed: 400, queue_new_to_top: true });
  torrents['Night Jazz season 5'].max_upload_speed = 75;
}

export function tasks(place) {
  const url = `${originOf(place.port)}/`;
  const terms = `The password is ${PASSWORD}.`;
  return {
    'paused-minutes': {
      goal: `Each torrent's comment says how long it runs. How many minutes in all are the paused torrents with the label "music"? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Number(answer) === ASKED.reduce((sum, { minutes }) => sum + minutes, 0) &&
        isUnchanged(place.folder, await stateAt(place), shelveSeasons, shareLine),
    },
    'shelve-seasons': {
      goal: `Give a new label "archive" to the first seasons of both talk shows. Remove the first season of Folk Hour from the list, but keep its files. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), shelveSeasons, shareLine),
    },
    'share-line': {
      goal: `Limit all uploads together to 400 KiB/s, and those of the latest season of Night Jazz to 75 KiB/s. Have newly added torrents go to the top of the queue. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), shareLine, shelveSeasons),
    },
  };
}
