// Tiny Tiny RSS from Debian, on PHP's own server and a private MariaDB, with a reader's feeds. It updates none.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { createDatabase, recordsIn, sql, startDatabase } from '../hosting/mariadb.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startAll, startPhp } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('tt-rss');
const PASSWORD = 'harbour-52-elm';
/** It refuses to run as root. */
const NOBODY = { uid: 65_534, gid: 65_534 };

const CATEGORIES = ['Local', 'Trade'];
const FEEDS = {
  'Harbour Gazette': 1,
  'Harbour Gazette Sport': 1,
  'Town Council': 1,
  'Ferry Notices': 1,
  'Baking Weekly': 2,
  'Grain Prices': 2,
  'Grain Prices (old)': 2,
};
const TOPICS = ['Market hall', 'Bridge repairs', 'New timetable', 'Summer fair', 'Parking fees', 'Library hours'];
const ARTICLES = Object.keys(FEEDS).flatMap((_, f) =>
  TOPICS.flatMap((topic, t) =>
    ['first plans', 'what was decided'].map((stage, s) => ({
      feed: f + 1,
      title: `${topic}: ${stage}`,
      cost: 1000 + (((f * 12 + t * 2 + s) * 3571) % 8999),
      hoursAgo: 30 + f + t * 17 + (1 - s) * 120,
    })),
  ),
);
const slugOf = (text) => text.toLowerCase().replace(/\W+/g, '-');

const SEED = `update ttrss_users set login = 'robin', pwd_hash = concat('SHA1:', sha1('${PASSWORD}'));
insert into ttrss_feed_categories (owner_uid, title) values ${CATEGORIES.map((title) => `(1, '${title}')`)};
insert into ttrss_labels2 (owner_uid, caption) values (1, 'To read'), (1, 'For the board'), (1, 'For the board 2023');
${Object.entries(FEEDS)
  .map(
    (
      [title, category],
      f,
    ) => `insert into ttrss_feeds (id, owner_uid, title, cat_id, feed_url, site_url, update_interval, last_updated, auth_pass)
  values (${f + 1}, 1, '${title}', ${category}, 'http://127.0.0.1/${slugOf(title)}.xml', 'http://127.0.0.1/', -1, now(), '');`,
  )
  .join('\n')}
${ARTICLES.map(
  ({ feed, title, cost, hoursAgo }, n) => `set @time = now() - interval ${hoursAgo} hour;
insert into ttrss_entries (id, title, guid, link, updated, content, content_hash, date_entered, date_updated)
  values (${n + 1}, '${title}', 'article-${n}', 'https://example.org/${n}', @time,
  '<p>Many people came to the meeting, which went on until late in the evening, and most of them had something to say about the matter.</p><p>The cost is put at ${cost} euros.</p>', '', @time, @time);
insert into ttrss_user_entries (ref_id, uuid, feed_id, owner_uid, tag_cache, label_cache) values (${n + 1}, '', ${feed}, 1, '', '');`,
).join('\n')}
create user reader@localhost identified by 'reader'; grant all on feeds.* to reader@localhost;`;

const configOf = (debian) =>
  debian
    .replace(
      "include_once('/etc/tt-rss/database.php');",
      `$dbtype = 'mysql'; $dbport = ''; $dbname = 'feeds'; $dbuser = $dbpass = 'reader';
      $dbserver = 'localhost;unix_socket=' . getenv('TRIAL_FOLDER') . '/db.sock';`,
    )
    .replace(/(define\('SELF_URL_PATH',).*/, "$1 getenv('TRIAL_URL'));")
    .replace(/(define\('(?:LOCK_DIRECTORY|CACHE_DIR)',).*/g, "$1 getenv('TRIAL_FOLDER') . '/cache');")
    .replace("'CHECK_FOR_UPDATES', true", "'CHECK_FOR_UPDATES', false");

function stateIn(folder) {
  const rows = (fields, from) => recordsIn(folder, 'feeds', fields, from);
  // Reading an article marks it, so that is not compared.
  const articles = rows(
    `'id', ref_id, 'starred', marked, 'published', published, 'note', coalesce(note, ''),
    'labels', (select group_concat(caption) from ttrss_user_labels2 join ttrss_labels2 l on l.id = label_id where article_id = ref_id)`,
    'ttrss_user_entries',
  );
  const feeds = rows(
    "'id', f.id, 'title', f.title, 'category', c.title",
    'ttrss_feeds f left join ttrss_feed_categories c on c.id = cat_id',
  );
  return {
    articles: keyedBy('id', articles),
    feeds: keyedBy('id', feeds),
    categories: sql(folder, 'select title from feeds.ttrss_feed_categories order by 1'),
    labels: sql(folder, 'select caption from feeds.ttrss_labels2 order by 1'),
  };
}

export async function install() {
  fromDebian(['php-cli', 'php-mysql', 'dbconfig-no-thanks', 'mariadb-server', 'tt-rss']);
  await prepareOnce(TEMPLATE, async () => {
    execFileSync('cp', ['-rL', '/usr/share/tt-rss/www', `${TEMPLATE}/site`]);
    writeFiles(TEMPLATE, { 'site/config.php': configOf(fs.readFileSync('/etc/tt-rss/config.php', 'utf8')) });
    execFileSync('chown', ['-R', 'nobody', `${TEMPLATE}/site`]);
    await createDatabase(TEMPLATE, () => {
      const schema = fs.readFileSync('/usr/share/tt-rss/schema/ttrss_schema_mysql.sql', 'utf8');
      sql(TEMPLATE, `create database feeds; use feeds;\n${schema}\n${SEED}`);
    });
  });
}

export function start({ port, folder }) {
  for (const name of ['images', 'upload', 'export']) fs.mkdirSync(`${folder}/cache/${name}`, { recursive: true });
  execFileSync('chown', ['-R', 'nobody', `${folder}/cache`]);
  return startAll(
    () => startDatabase(TEMPLATE, folder),
    () => {
      keepSeeded(folder, stateIn(folder));
      return startPhp(port, `${TEMPLATE}/site`, { TRIAL_FOLDER: folder, TRIAL_URL: `${originOf(port)}/` }, '/', NOBODY);
    },
  );
}

const idOf = (feed, title) => ARTICLES.findIndex((article) => article.feed === feed && article.title === title) + 1;

function briefBoard({ articles }) {
  for (const stage of ['first plans', 'what was decided'])
    articles[idOf(3, `Parking fees: ${stage}`)].labels = 'For the board';
  Object.assign(articles[idOf(1, 'Market hall: what was decided')], { starred: 1, note: 'Ask about a stall' });
}

function tidyFeeds(state) {
  state.categories = [...state.categories, 'Travel'];
  Object.assign(state.feeds[4], { title: 'Ferries', category: 'Travel' });
  delete state.feeds[7];
  for (const [n, { feed }] of ARTICLES.entries()) if (feed === 7) delete state.articles[n + 1];
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'bridge-cost': {
      goal: `According to the Town Council's own feed, how many euros will the bridge repairs cost, as finally decided? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === ARTICLES[idOf(3, 'Bridge repairs: what was decided') - 1].cost,
    },
    'brief-board': {
      goal: `Give the label "For the board" to the Town Council's articles on parking fees. Star the Harbour Gazette's article on what was decided about the market hall, and attach the note "Ask about a stall" to it. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), briefBoard, tidyFeeds),
    },
    'tidy-feeds': {
      goal: `Rename the feed "Ferry Notices" to "Ferries", and put it in a new category "Travel". Unsubscribe from the old feed of grain prices. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), tidyFeeds, briefBoard),
    },
  };
}
