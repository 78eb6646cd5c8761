// Transmission from Debian, with an archive's torrents. They have no tracker, and it looks for no peer.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startServer } from '../hosting/servers.mjs';
import { contentOf, torrentFileOf } from '../hosting/torrents.mjs';

const TEMPLATE = installedIn('transmission');
const STATUS = { stopped: 0, downloading: 4, seeding: 6 };

const SERIES = {
  Lectures: ['Algebra', 'Botany', 'Cartography', 'Geology', 'Optics', 'Rhetoric', 'Statistics'],
  Maps: ['Coast', 'Highlands', 'Islands', 'Old Town', 'Railways'],
  Newsletters: ['2021', '2022', '2022 (draft)', '2023', '2024'],
};
const RECORDINGS = {
  Estuary: ['avocet', 'dunlin', 'redshank'],
  Forest: ['cuckoo', 'nuthatch', 'wren'],
  Marsh: ['bittern', 'curlew', 'snipe'],
  Moor: ['grouse', 'merlin', 'skylark'],
};
const TORRENTS = [
  ...Object.entries(SERIES).flatMap(([series, titles]) =>
    titles.map((title) => ({
      name: `${series} - ${title}`,
      files: ['index.pdf', 'part-1.zip', 'part-2.zip', 'scans.zip'],
    })),
  ),
  ...Object.entries(RECORDINGS).map(([place, birds]) => ({
    name: `Field recordings - ${place}`,
    files: birds.map((bird) => `${bird}.flac`),
  })),
].map((torrent, n) => ({ ...torrent, shelf: 1000 + ((n * 3571) % 8999), isWhole: n % 2 === 0, paused: n % 5 === 4 }));

const metainfoOf = (torrent) => torrentFileOf(torrent, `Shelf mark ${torrent.shelf}`).toString('base64');

async function call(port, method, args) {
  const url = `${originOf(port)}/transmission/rpc`;
  const signal = AbortSignal.timeout(30_000);
  const header = 'X-Transmission-Session-Id';
  const headers = { [header]: (await fetch(url, { signal })).headers.get(header) };
  const body = JSON.stringify({ method, arguments: args });
  const reply = await (await fetch(url, { method: 'POST', headers, body, signal })).json();
  if (reply.result !== 'success') throw new Error(`${method}: ${reply.result}`);
  return reply.arguments;
}

async function stateAt({ port, folder }) {
  const fields = ['name', 'status', 'downloadDir', 'wanted', 'priorities'];
  const { torrents } = await call(port, 'torrent-get', { fields });
  const settings = await call(port, 'session-get');
  // These change by themselves, the last with the schedule.
  for (const name of ['download-dir-free-space', 'session-id', 'alt-speed-enabled']) delete settings[name];
  const files = fs.readdirSync(`${folder}/downloads`, { recursive: true }).toSorted();
  return { settings, files, torrents: Object.fromEntries(torrents.map(({ name, ...rest }) => [name, rest])) };
}

export async function install() {
  fromDebian(['transmission-daemon']);
  await prepareOnce(TEMPLATE, () => {
    execFileSync('cp', ['-rL', '/usr/share/transmission/web', `${TEMPLATE}/web`]);
    // Opening the preferences would have the daemon ask an outside host whether its port is open.
    const file = 'web/javascript/prefs-dialog.js';
    const script = fs.readFileSync(`${TEMPLATE}/${file}`, 'utf8');
    const portCheck = 'data.remote.checkPort(onPortChecked, this);';
    if (!script.includes(portCheck)) throw new Error(`The port check is not in ${file}, so it cannot be turned off`);
    writeFiles(TEMPLATE, { [file]: script.replace(portCheck, '') });
  });
}

export function start({ port, folder }) {
  const downloaded = TORRENTS.flatMap(({ name, files, isWhole }) =>
    (isWhole ? files : files.slice(0, 1)).map((file) => [`downloads/${name}/${file}`, contentOf(name, file)]),
  );
  writeFiles(folder, {
    ...Object.fromEntries(downloaded),
    'settings.json': JSON.stringify({
      'rpc-bind-address': '127.0.0.1',
      'rpc-port': port,
      'bind-address-ipv4': '127.0.0.1',
      'bind-address-ipv6': '::1',
      'peer-port': port + 1,
      'dht-enabled': false,
      'lpd-enabled': false,
      'pex-enabled': false,
      'utp-enabled': false,
      'port-forwarding-enabled': false,
      'download-dir': `${folder}/downloads`,
      'download-queue-enabled': false,
      'rename-partial-files': false,
    }),
  });
  return startServer('transmission-daemon', ['--foreground', '--config-dir', folder], {
    env: { ...process.env, TRANSMISSION_WEB_HOME: `${TEMPLATE}/web` },
    // It is ready once it has every torrent and has verified their files.
    async isReady() {
      const state = await stateAt({ port, folder });
      for (const torrent of TORRENTS.filter(({ name }) => !state.torrents[name]))
        await call(port, 'torrent-add', { metainfo: metainfoOf(torrent), paused: torrent.paused });
      keepSeeded(folder, state);
      return TORRENTS.every(({ name, isWhole, paused }) => {
        const running = isWhole ? STATUS.seeding : STATUS.downloading;
        return state.torrents[name]?.status === (paused ? STATUS.stopped : running);
      });
    },
  });
}

function tidyTorrents({ torrents }) {
  for (const [name, torrent] of Object.entries(torrents))
    if (name.startsWith('Lectures') && torrent.status === STATUS.downloading) torrent.status = STATUS.stopped;
  delete torrents['Newsletters - 2022 (draft)'];
  torrents['Maps - Railways'].wanted[3] = 0;
}

function limitOfficeHours({ settings }) {
  const weekdays = 0b0111110;
  Object.assign(settings, {
    'alt-speed-up': 40,
    'alt-speed-down': 300,
    'alt-speed-time-enabled': true,
    'alt-speed-time-begin': 8 * 60 + 30,
    'alt-speed-time-end': 18 * 60,
    'alt-speed-time-day': weekdays,
    seedRatioLimited: true,
    seedRatioLimit: 3,
  });
}

export function tasks(place) {
  const url = `${originOf(place.port)}/transmission/web/`;
  return {
    'shelf-mark': {
      goal: 'One of the field recordings has the file curlew.flac. Which shelf mark does the comment of that torrent give? Give it with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) => Number(answer) === TORRENTS.find(({ files }) => files.includes('curlew.flac')).shelf,
    },
    'tidy-torrents': {
      goal: 'Pause every torrent of lectures that is still downloading. Remove "Newsletters - 2022 (draft)" from the list, but keep its files. In "Maps - Railways", leave scans.zip out of the download. Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), tidyTorrents, limitOfficeHours),
    },
    'office-hours': {
      goal: 'Schedule the alternative speed limits, 40 kB/s up and 300 kB/s down, for weekdays from 8:30 to 18:00. Have torrents stop seeding at a ratio of 3. Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), limitOfficeHours, tidyTorrents),
    },
  };
}
