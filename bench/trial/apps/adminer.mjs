// Adminer from Debian, on PHP's own server and a private MariaDB that holds a town library's loans.
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { createDatabase, recordsIn, sql, startDatabase } from '../hosting/mariadb.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { originOf, startAll, startPhp } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('adminer');
const PASSWORD = 'harbour-52-elm';

const MEMBERS = ['Brandt', 'Castro', 'Dunn', 'Ellis', 'Ford', 'Gale', 'Walsh']
  .flatMap((last) => 'Ada Ben Cleo Dev Eva Finn Gia Hugo'.split(' ').map((first) => `${first} ${last}`))
  .map((name, n) => ({ id: n + 1, name, card: `L-${4000 + ((n * 613) % 997)}` }));
const BOOKS = ['A History of', 'The Book of', 'Drawing', 'Notes on', 'In Praise of', 'A Guide to']
  .flatMap((start) =>
    'Rivers Bridges Gardens Clocks Islands Owls Trains Maps Bread Ships Bees'.split(' ').map((of) => `${start} ${of}`),
  )
  .map((title, n) => ({
    id: n + 1,
    title,
    published: 1968 + ((n * 23) % 57),
    branch: ['Central', 'Harbour', 'Hillside', 'Old Mill'][n % 4],
    state: n % 3 === 1 ? 'worn' : 'good',
  }));
const LOANS = Array.from({ length: 280 }, (_, n) => ({
  id: 501 + n,
  member_id: 1 + ((n * 17) % MEMBERS.length),
  book_id: 1 + ((n * 29) % BOOKS.length),
  due_on: new Date(Date.UTC(2025, 0, 6 + n)).toISOString().slice(0, 10),
  fine: ((50 + ((n * 35) % 615)) / 100).toFixed(2),
  fine_status: ['paid', 'unpaid', 'waived', 'unpaid', 'unpaid'][n % 5],
}));

const insert = (table, rows) =>
  `insert into ${table} values ${rows.map((row) => `('${Object.values(row).join("', '")}')`).join()};`;
const SEED = `create database library character set utf8mb4; use library;
create table members (id int auto_increment primary key, name varchar(80) not null, card varchar(10) not null);
create table books (id int auto_increment primary key, title varchar(120) not null, published int not null,
  branch varchar(40) not null, state enum('good', 'worn') not null);
create table late_loans (id int auto_increment primary key, member_id int not null, book_id int not null,
  due_on date not null, fine decimal(6, 2) not null, fine_status enum('unpaid', 'paid', 'waived') not null,
  foreign key (member_id) references members (id), foreign key (book_id) references books (id));
${insert('members', MEMBERS)} ${insert('books', BOOKS)} ${insert('late_loans', LOANS)}
create user robin@localhost identified by '${PASSWORD}'; grant all on library.* to robin@localhost;`;

// The first plugin turns off the check for a new version, and the second allows only the instance's own database.
const INDEX = `<?php
function adminer_object() {
  foreach (['plugin', 'version-noverify'] as $name) include_once "/usr/share/adminer/plugins/$name.php";
  class OwnDatabase {
    function credentials() {
      return ['localhost:' . getenv('TRIAL_FOLDER') . '/db.sock', $_GET['username'], get_password()];
    }
  }
  return new AdminerPlugin([new AdminerVersionNoverify(), new OwnDatabase()]);
}
session_save_path(getenv('TRIAL_FOLDER') . '/temp');
include '/usr/share/adminer/adminer.php';`;

function stateIn(folder) {
  const ofLibrary = (view) => `information_schema.${view} where table_schema = 'library'`;
  const columns = recordsIn(
    folder,
    'library',
    `'name', concat(table_name, '.', column_name), 'type', data_type, 'length', character_maximum_length,
    'nullable', is_nullable, 'extra', extra`,
    ofLibrary('columns'),
  );
  const rowsOf = (table, [sample]) => {
    const fields = Object.keys(sample).map((field) => `'${field}', ${field}`);
    return keyedBy('id', recordsIn(folder, 'library', fields.join(), table));
  };
  return {
    columns: keyedBy('name', columns),
    indexes: sql(
      folder,
      `select concat_ws(' ', table_name, group_concat(column_name), if(non_unique, 'plain', 'unique'))
      from ${ofLibrary('statistics')} group by table_name, index_name`,
    ).toSorted(),
    members: rowsOf('members', MEMBERS),
    books: rowsOf('books', BOOKS),
    loans: rowsOf('late_loans', LOANS),
  };
}

export async function install() {
  fromDebian(['php-cli', 'php-mysql', 'mariadb-server', 'adminer']);
  await prepareOnce(TEMPLATE, async () => {
    writeFiles(TEMPLATE, { 'site/index.php': INDEX });
    await createDatabase(TEMPLATE, () => {
      sql(TEMPLATE, SEED);
      keepSeeded(TEMPLATE, stateIn(TEMPLATE));
    });
  });
}

export function start({ port, folder }) {
  fs.mkdirSync(`${folder}/temp`);
  return startAll(
    () => startDatabase(TEMPLATE, folder),
    () => startPhp(port, `${TEMPLATE}/site`, { TRIAL_FOLDER: folder, TMPDIR: `${folder}/temp` }),
  );
}

function moveBooks({ books }) {
  for (const book of Object.values(books))
    if (book.branch === 'Old Mill' && book.published < 2000) book.branch = 'Central';
}

function extendMembers(state) {
  const name = 'members.phone';
  state.columns[name] = { name, type: 'varchar', length: 24, nullable: 'YES', extra: '' };
  state.indexes = [...state.indexes, 'members card unique'].toSorted();
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `The database is "library"; sign in as robin with the password ${PASSWORD}. Use the forms, and write no SQL yourself.`;
  const { id } = MEMBERS.find(({ name }) => name === 'Eva Ford');
  const unpaid = LOANS.filter(({ member_id, fine_status }) => member_id === id && fine_status === 'unpaid');
  const owed = unpaid.reduce((sum, { fine }) => sum + Number(fine), 0);
  return {
    'fines-owed': {
      goal: `How much does Eva Ford still owe in fines, in all? Give the amount with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Math.abs(Number(answer) - owed) < 0.005 && isUnchanged(TEMPLATE, stateIn(folder), moveBooks, extendMembers),
    },
    'move-books': {
      goal: `The Old Mill branch is short of room. Record that all its books published before 2000 are now at the branch Central. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(TEMPLATE, stateIn(folder), moveBooks, extendMembers),
    },
    'extend-members': {
      goal: `Give the members a new column "phone", a varchar of 24 that may be NULL, and have the database refuse two members with the same card. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(TEMPLATE, stateIn(folder), extendMembers, moveBooks),
    },
  };
}
