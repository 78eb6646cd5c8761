// Shaarli from Debian, on PHP's own server, with a bakery's bookmarks. It fetches nothing from the pages that they name.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startPhp } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('shaarli');
const PASSWORD = 'harbour-52-elm';

const BREADS = ['Rye', 'Spelt', 'Barley', 'Walnut', 'Potato', 'Oat'];
const FIRMS = ['Alder Mill', 'Alder Mill North', 'Birch Mill', 'Kestrel Dairy', 'Moor Farm', 'Weir Packaging'];
const MACHINES = ['Deck oven', 'Rack oven', 'Spiral mixer', 'Dough sheeter'];
const slugOf = (text) => text.toLowerCase().replace(/\W+/g, '-');
const urlOf = (title) => `https://example.org/${slugOf(title)}`;

const BOOKMARKS = [
  ...BREADS.flatMap((bread, n) =>
    ['loaf', 'rolls', 'sourdough'].map((kind, m) => [
      `${bread} ${kind}`,
      `Bake at ${200 + n * 5 + m * 10} degrees for ${25 + n * 3 + m} minutes.`,
      [(n + m) % 4 ? 'recipes' : 'recipies', slugOf(bread)],
    ]),
  ),
  ...FIRMS.flatMap((firm, n) => [
    [`${firm} price list 2023`, `Minimum order ${100 + n * 15} euros.`, ['suppliers', 'prices']],
    [`${firm} price list 2024`, `Minimum order ${130 + n * 15} euros.`, ['suppliers', 'prices']],
    [`${firm} ordering portal`, `Our customer number is ${4100 + n * 137}.`, ['suppliers', 'ordering']],
  ]),
  ...MACHINES.flatMap((machine) => [
    [`${machine} manual`, 'Cleaning is in chapter 4.', ['equipment', 'manuals']],
    [`${machine} spare parts`, 'Ask Ben before ordering.', ['equipment', 'ordering']],
  ]),
  ['Wholemeal rye, type 1740', 'The rye that we use. It comes from Alder Mill North.', ['flour', 'rye']],
  ['Light rye, type 997', 'Tried once, from Alder Mill. Too pale.', ['flour', 'rye']],
  ['Wholemeal spelt', 'The spelt that we use. It comes from Birch Mill.', ['flour', 'spelt']],
].map(([title, description, tags], id) => ({
  id,
  title,
  url: urlOf(title),
  description,
  tags,
  private: title.endsWith('portal'),
  day: 1 + ((id * 131) % 300),
}));

const PHP_START = `require '/usr/share/shaarli/autoload.php';
foreach (['Utils', 'bookmark/LinkUtils', 'http/UrlUtils'] as $name) require "/usr/share/shaarli/application/$name.php";
$store = new Shaarli\\Bookmark\\BookmarkIO(new Shaarli\\Config\\ConfigManager($argv[1] . '/data/config'));`;
const PHP_SEED = `${PHP_START}
$all = new Shaarli\\Bookmark\\BookmarkArray();
foreach (json_decode($argv[2], true) as $fields) {
  $created = new DateTime("2024-12-31 10:00 +{$fields['day']} days");
  $bookmark = (new Shaarli\\Bookmark\\Bookmark())->setCreated($created)->setId($fields['id'])->setUrl($fields['url']);
  $bookmark->setTitle($fields['title'])->setDescription($fields['description'])->setTags($fields['tags']);
  $all[] = $bookmark->setPrivate($fields['private'])->setThumbnail(false);
}
$all->reorder();
$store->write($all);`;
const PHP_READ = `${PHP_START}
foreach ($store->read() as $b) $all[] = ['url' => $b->getUrl(), 'title' => $b->getTitle(), 'tags' => $b->getTags(),
  'description' => trim($b->getDescription()), 'private' => $b->isPrivate(), 'sticky' => $b->isSticky()];
echo json_encode($all);`;
const php = (code, ...args) =>
  execFileSync('php', ['-d', 'error_reporting=1', '-r', code, ...args], { encoding: 'utf8', stdio: 'pipe' });

const configOf = (folder) => ({
  resource: {
    data_dir: `${folder}/data`,
    datastore: `${folder}/data/datastore.php`,
    ban_file: `${folder}/data/ipbans.php`,
    updates: `${folder}/data/updates.txt`,
    log: `${folder}/data/log.txt`,
    history: `${folder}/data/history.php`,
    raintpl_tmp: `${folder}/cache/`,
    thumbnails_cache: `${folder}/cache`,
    page_cache: `${folder}/cache`,
  },
  credentials: { login: 'robin', salt: 'salt', hash: createHash('sha1').update(`${PASSWORD}robinsalt`).digest('hex') },
  general: { title: 'Bakery links', timezone: 'UTC', retrieve_description: false, enable_async_metadata: false },
  updates: { check_updates: false },
  thumbnails: { mode: 'none' },
  translation: { language: 'en' },
});

function stateIn(folder) {
  const bookmarks = JSON.parse(php(PHP_READ, folder)).map((link) => ({ ...link, tags: link.tags.toSorted() }));
  return {
    bookmarks: keyedBy('url', bookmarks),
    twice: bookmarks.length - new Set(bookmarks.map(({ url }) => url)).size,
  };
}

export async function install() {
  fromDebian(['php-cli', 'shaarli']);
  await prepareOnce(TEMPLATE, () => {
    execFileSync('cp', ['-rL', '/usr/share/shaarli', `${TEMPLATE}/site`]);
    const read = (file) => fs.readFileSync(`${TEMPLATE}/site/${file}`, 'utf8');
    writeFiles(`${TEMPLATE}/site`, {
      // Debian's build reads its settings from /var. A new link's title would be fetched from its host.
      'index.php': read('index.php')
        .replace('new ConfigManager()', "new ConfigManager(getenv('TRIAL_FOLDER') . '/data/config')")
        .replace(
          '$app = new App(',
          "$container['metadataRetriever'] = fn ($c) => new class { function retrieve() { return []; } };\n$&",
        ),
    });
  });
}

export function start({ port, folder }) {
  writeFiles(folder, {
    'data/config.json.php': `<?php /*\n${JSON.stringify(configOf(folder))}\n*/ ?>`,
    'cache/.keep': '',
  });
  php(PHP_SEED, folder, JSON.stringify(BOOKMARKS));
  keepSeeded(folder, stateIn(folder));
  return startPhp(port, `${TEMPLATE}/site`, { TRIAL_FOLDER: folder });
}

function tidyLinks({ bookmarks }) {
  for (const link of Object.values(bookmarks)) {
    link.tags = link.tags.map((tag) => tag.replace('recipies', 'recipes')).toSorted();
    if (link.title.endsWith('price list 2023')) delete bookmarks[link.url];
  }
}

function replaceOven({ bookmarks }) {
  const url = 'https://example.org/stone-oven';
  const tags = ['equipment', 'manuals'];
  bookmarks[url] = {
    url,
    title: 'Stone oven manual',
    description: 'Service every May.',
    tags,
    private: true,
    sticky: true,
  };
  bookmarks[urlOf('Deck oven manual')].tags.push('retired');
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'customer-number': {
      goal: `What is our customer number with the mill that supplies the rye flour that we use? Give it with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === 4237,
    },
    'tidy-links': {
      goal: `Some bookmarks have the misspelt tag "recipies": they should have "recipes" instead. Also delete all the suppliers' price lists of 2023. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), tidyLinks, replaceOven),
    },
    'replace-oven': {
      goal: `Save https://example.org/stone-oven as a private bookmark "Stone oven manual", with the description "Service every May." and the tags that the other manuals have, and pin it to the top. Add the tag "retired" to the manual of the deck oven. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), replaceOven, tidyLinks),
    },
  };
}
