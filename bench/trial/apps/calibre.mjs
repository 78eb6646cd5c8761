// calibre's content server from Debian, with a library of invented books. Anyone on loopback may change it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce } from '../hosting/programs.mjs';
import { answersAt, originOf, startServer } from '../hosting/servers.mjs';
import { rowsIn } from '../hosting/sqlite.mjs';

const TEMPLATE = installedIn('calibre');

const SHELVES = [
  ['Ada Brandt', 'Mystery', 'Harbour Nights', ['The Salt Road', 'Low Water', 'The Last Ferry', 'A Light Astern']],
  ['Ada Brandt', 'Mystery', 'Harbour Days', ['Morning Catch', 'The Rope Walk', 'The Last Tram']],
  ['Ben Castro', 'Travel', null, ['The Salt Roads of Peru', 'North by Bicycle', 'Nine Islands', 'Winter Orchards']],
  ['Cleo Dunn', 'Fantasy', 'The Glass Crown', ['Ember Gate', 'The Hollow King', 'Ash and Ivy']],
  ['Cleo Dunn', 'Fantasy', null, ['The Winter Orchard']],
  ['Eva Walsh', 'Cooking', null, ['Bread at Home', 'Bread at Home', 'Soups for All Seasons', 'One Pot']],
  ['Tom Keller', 'History', null, ['Low Water', 'Canals and Kings', 'The Wool Trade', 'Bread at Home']],
];
const BOOKS = SHELVES.flatMap(([author, tag, series, titles]) =>
  titles.map((title, n) => ({ title, author, tags: [tag], series, place: series ? n + 1 : 1 })),
).map((book, n) => ({
  ...book,
  id: n + 1,
  publisher: ['Quayside Press', 'Elm House', 'Lantern Books'][n % 3],
  year: 1990 + ((n * 11) % 33),
  comments: `<p>A book by ${book.author}. The printed edition has ${180 + ((n * 53) % 311)} pages.</p>`,
}));

const SEED = `
import datetime, io, json, sys
from calibre.ebooks.metadata.book.base import Metadata
from calibre.library import db
library = db('${TEMPLATE}/Books').new_api
for book in json.load(sys.stdin):
    data = Metadata(book['title'], [book['author']])
    data.tags, data.series, data.series_index = book['tags'], book['series'], book['place']
    data.publisher, data.comments, data.languages = book['publisher'], book['comments'], ['eng']
    data.pubdate = datetime.datetime(book['year'], 6, 15, 12, tzinfo=datetime.timezone.utc)
    library.add_books([(data, {'TXT': io.BytesIO(book['title'].encode())})], run_hooks=False)
library.close()
`;

const envFor = (folder) => ({ PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', QT_QPA_PLATFORM: 'offscreen' });

function stateIn(folder) {
  const linked = (table, link, field = 'name') =>
    `(select group_concat(value, '|') from (select t.${field} as value from ${table} t
      join books_${table}_link l on l.${link} = t.id where l.book = b.id order by 1))`;
  const books = rowsIn(
    `${folder}/Books/metadata.db`,
    `select id, title, series_index as place, substr(pubdate, 1, 4) as year, ${linked('authors', 'author')} as authors,
      ${linked('tags', 'tag')} as tags, ${linked('series', 'series')} as series,
      ${linked('publishers', 'publisher')} as publisher, ${linked('ratings', 'rating', 'rating')} as rating,
      (select text from comments where book = b.id) as comments,
      (select group_concat(format) from data where book = b.id) as formats from books b`,
  );
  return keyedBy('id', books);
}

export async function install() {
  fromDebian(['sqlite3', 'calibre']);
  await prepareOnce(TEMPLATE, () => {
    const options = { env: envFor(TEMPLATE), input: JSON.stringify(BOOKS), stdio: 'pipe' };
    fs.writeFileSync(`${TEMPLATE}/seed.py`, SEED);
    execFileSync('calibre-debug', [`${TEMPLATE}/seed.py`], options);
  });
}

export function start({ port, folder }) {
  fs.cpSync(`${TEMPLATE}/Books`, `${folder}/Books`, { recursive: true });
  keepSeeded(folder, stateIn(folder));
  const args = [
    '--listen-on=127.0.0.1',
    `--port=${port}`,
    '--enable-local-write',
    '--disable-use-bonjour',
    '--disable-fallback-to-detected-interface',
    `${folder}/Books`,
  ];
  // calibre runs once for each user, so that no two share a library. Here each has its own.
  const env = { ...envFor(folder), CALIBRE_NO_SI_DANGER_DANGER: '1' };
  return startServer('calibre-server', args, { env, isReady: answersAt(originOf(port)) });
}

const copiesOf = (title, author) => BOOKS.filter((book) => book.title === title && book.author === author);

function extendSeries(books) {
  const [{ id }] = copiesOf('The Winter Orchard', 'Cleo Dunn');
  Object.assign(books[id], { series: 'The Glass Crown', place: 4, tags: 'Book club|Fantasy' });
}

function dropOldEdition(books) {
  const [older, newer] = copiesOf('Bread at Home', 'Eva Walsh').toSorted((a, b) => a.year - b.year);
  delete books[older.id];
  // Two for each star.
  books[newer.id].rating = '8';
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const asked = BOOKS.find(({ series, place }) => series === 'Harbour Nights' && place === 3);
  return {
    'page-count': {
      goal: 'How many printed pages has the third book of the series "Harbour Nights"? Give the number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) =>
        Number(answer) === Number(asked.comments.match(/\d+/)[0]) &&
        isUnchanged(folder, stateIn(folder), extendSeries, dropOldEdition),
    },
    'extend-series': {
      goal: 'Cleo Dunn\'s orchard novel is really the fourth book of her series "The Glass Crown". Record that, and tag it "Book club" as well as what it has. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), extendSeries, dropOldEdition),
    },
    'old-edition': {
      goal: 'I have two editions of Eva Walsh\'s "Bread at Home". Delete the one that was published first, and give the other four stars. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), dropOldEdition, extendSeries),
    },
  };
}
