// qBittorrent from Debian, with an institute's data sets. They have no tracker, and it looks for no peer.
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, writeFiles } from '../hosting/programs.mjs';
import { originOf, request, startServer } from '../hosting/servers.mjs';
import { contentOf, torrentFileOf } from '../hosting/torrents.mjs';

const SERIES = { Rainfall: 'Weather', 'Rainfall hourly': 'Weather', Tides: 'Sea', Salinity: 'Sea', Traffic: 'City' };
const TORRENTS = Object.entries(SERIES).flatMap(([series, category], s) =>
  [2019, 2020, 2021, 2022, 2023, 2024].map((year, y) => ({
    name: `${series} ${year}`,
    files: ['readme.txt', 'north.csv', 'south.csv', 'raw.zip'],
    category,
    tags: [(s + y) % 3 === 0 && 'verified', (s * 2 + y) % 7 === 3 && 'disputed'].filter(Boolean).join(),
    grant: 1000 + (((s * 6 + y) * 3571) % 8999),
  })),
);
const ASKED = TORRENTS.find(({ category, tags }) => category === 'Sea' && tags.includes('disputed'));

const configOf = ({ port, folder }) => `[LegalNotice]
Accepted=true
[BitTorrent]
Session\\DefaultSavePath=${folder}/data
Session\\DHTEnabled=false
Session\\LSDEnabled=false
Session\\PeXEnabled=false
Session\\Interface=lo
Session\\InterfaceAddress=127.0.0.1
Session\\Port=${port + 1}
Session\\QueueingSystemEnabled=false
[Network]
PortForwardingEnabled=false
[Preferences]
Connection\\ResolvePeerCountries=false
General\\Locale=en
WebUI\\Address=127.0.0.1
WebUI\\Port=${port}
WebUI\\LocalHostAuth=false
WebUI\\UseUPnP=false
`;

const read = async (port, path) => (await request(`${originOf(port)}/api/v2/${path}`)).json();

function post(port, path, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return request(`${originOf(port)}/api/v2/${path}`, { method: 'POST', body });
}

const SETTINGS =
  'save_path dl_limit up_limit alt_dl_limit alt_up_limit scheduler_enabled schedule_from_hour schedule_from_min schedule_to_hour schedule_to_min scheduler_days queueing_enabled max_ratio_enabled max_connec dht pex lsd upnp auto_tmm_enabled'.split(
    ' ',
  );

async function stateAt({ port, folder }) {
  const torrents = (await read(port, 'torrents/info')).map(({ name, category, tags, state, ...rest }) => ({
    name,
    category,
    tags,
    isPaused: state.startsWith('paused'),
    upLimit: Math.max(rest.up_limit, 0),
    downLimit: Math.max(rest.dl_limit, 0),
    ratioLimit: rest.ratio_limit,
    path: rest.save_path,
  }));
  const preferences = await read(port, 'app/preferences');
  return {
    torrents: keyedBy('name', torrents),
    categories: Object.keys(await read(port, 'torrents/categories')).toSorted(),
    tags: (await read(port, 'torrents/tags')).toSorted(),
    settings: Object.fromEntries(SETTINGS.map((name) => [name, preferences[name]])),
    files: fs.readdirSync(`${folder}/data`, { recursive: true }).toSorted(),
  };
}

async function seed({ port, folder }) {
  for (const category of new Set(Object.values(SERIES))) await post(port, 'torrents/createCategory', { category });
  for (const torrent of TORRENTS) {
    const { name, files, category, tags, grant } = torrent;
    writeFiles(`${folder}/data/${name}`, Object.fromEntries(files.map((file) => [file, contentOf(name, file)])));
    const torrents = new File([torrentFileOf(torrent, `Paid for by grant ${grant}`)], `${name}.torrent`);
    await post(port, 'torrents/add', { torrents, category, tags, skip_checking: 'true' });
  }
}

export async function install() {
  fromDebian(['qbittorrent-nox']);
}

export function start(place) {
  const { port, folder } = place;
  writeFiles(folder, { 'qBittorrent/config/qBittorrent.conf': configOf(place) });
  let seeding;
  return startServer('qbittorrent-nox', [`--profile=${folder}`], {
    async isReady() {
      await read(port, 'torrents/info');
      seeding ??= seed(place);
      await seeding;
      const state = await stateAt(place);
      keepSeeded(folder, state);
      return Object.keys(state.torrents).length === TORRENTS.length;
    },
  });
}

function archiveWeather(state) {
  state.categories = [...state.categories, 'Archive'].toSorted();
  for (const name of ['Rainfall 2019', 'Rainfall 2020', 'Rainfall hourly 2019', 'Rainfall hourly 2020'])
    Object.assign(state.torrents[name], { category: 'Archive', isPaused: true });
  delete state.torrents['Traffic 2019'];
}

function spareLine({ settings, torrents }) {
  Object.assign(settings, {
    alt_up_limit: 250 * 1024,
    scheduler_enabled: true,
    schedule_from_hour: 9,
    schedule_to_hour: 17,
    schedule_to_min: 30,
    scheduler_days: 1,
  });
  torrents['Tides 2024'].ratioLimit = 3;
}

export function tasks(place) {
  const url = `${originOf(place.port)}/`;
  return {
    'grant-number': {
      goal: 'One torrent in the category "Sea" is tagged as disputed. Which grant paid for it? Give its number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) => Number(answer) === ASKED.grant,
    },
    'archive-weather': {
      goal: 'Put the torrents of the category "Weather" for 2019 and 2020 into a new category "Archive", and pause them. Remove the torrent "Traffic 2019", but keep its files. Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), archiveWeather, spareLine),
    },
    'spare-line': {
      goal: 'Have the alternative rate limits apply on weekdays from 09:00 to 17:30, with uploads limited to 250 KiB/s. Let "Tides 2024", and only it, be shared up to a ratio of 3. Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), spareLine, archiveWeather),
    },
  };
}
