// Fossil from Debian, on its own server, with a small program's history, tickets, wiki and users.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startServer } from '../hosting/servers.mjs';
import { rowsIn } from '../hosting/sqlite.mjs';

const TEMPLATE = installedIn('fossil');
const PASSWORD = 'harbour-52-elm';

const USERS = ['abrandt', 'cdunn', 'tcastillo', 'tcastro'];
const settings = (timeout, retries, pages) =>
  `timeout_seconds = ${timeout}\nretries = ${retries}\npage_size = ${pages}\n`;
/** Oldest first, as author, comment and the text of settings.ini. */
const CHECK_INS = [
  ['abrandt', 'Add the settings', settings(30, 2, 20)],
  ['cdunn', 'Tune the settings', settings(45, 2, 20)],
  ['tcastro', 'Tune the settings', settings(75, 3, 20)],
  ['abrandt', 'Be more patient', settings(75, 5, 20)],
  ['tcastillo', 'Tune the settings', settings(120, 5, 20)],
  ['cdunn', 'Show more at once', settings(120, 5, 50)],
];
const TICKETS = ['Orders', 'Invoices', 'Customers', 'Products'].flatMap((part, p) =>
  ['export is empty', 'export drops the last row', 'list sorts wrongly', 'search ignores accents'].map((fault, f) => ({
    title: `${part} ${fault}`,
    status: (p + f) % 5 === 4 ? 'Closed' : 'Open',
    type: 'Code_Defect',
    severity: ['Important', 'Minor', 'Severe'][(p + f) % 3],
    priority: 'Medium',
    resolution: (p + f) % 5 === 4 ? 'Fixed' : 'Open',
    comment: `Seen in version 1.${p + f}.`,
  })),
);
const checklist = (name) =>
  `# Release checklist\n\n1. Run the tests.\n2. Ask ${name} to sign the build.\n3. Write to the customers.`;
const WIKI = {
  'Release checklist': checklist('Tom Castro'),
  'Release checklist 2023': checklist('Tom Castro'),
  'Coding style': 'Keep it short.',
};

const fossil = (folder, ...args) =>
  execFileSync('fossil', args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: 'robin' },
    encoding: 'utf8',
    stdio: 'pipe',
  });

function stateIn(folder) {
  const rows = (query) => rowsIn(`${folder}/shop.fossil`, query);
  const wiki = (...args) =>
    fossil(folder, 'wiki', ...args, '-R', 'shop.fossil')
      .replaceAll('\r', '')
      .trim();
  const tickets = rows(`select title, status, type, severity, priority, resolution,
    exists (select 1 from ticketchng c where c.tkt_id = t.tkt_id and icomment like '%Fixed in version 2.4%') as isNoted from ticket t`);
  const users = rows("select login, cap, coalesce(info, '') as info, length(pw) > 0 as hasPassword from user");
  return {
    tickets: keyedBy('title', tickets),
    twice: tickets.length - new Set(tickets.map(({ title }) => title)).size,
    wiki: Object.fromEntries(
      wiki('list')
        .split('\n')
        .map((name) => [name, wiki('export', name)]),
    ),
    users: keyedBy('login', users),
    checkIns: rows("select coalesce(ecomment, comment) as comment from event where type = 'ci' order by mtime"),
  };
}

export async function install() {
  fromDebian(['fossil', 'sqlite3']);
  await prepareOnce(TEMPLATE, () => {
    const run = (...args) => fossil(TEMPLATE, ...args);
    run('init', 'shop.fossil', '--project-name', 'Shop', '--admin-user', 'robin', '--date-override', '2025-01-02');
    run('open', 'shop.fossil', '--force');
    run('user', 'password', 'robin', PASSWORD);
    for (const user of USERS) {
      run('user', 'new', user, `${user}@example.org`, PASSWORD);
      run('user', 'capabilities', user, 'v');
    }
    for (const [n, [user, comment, text]] of CHECK_INS.entries()) {
      writeFiles(TEMPLATE, { 'settings.ini': text, [`src/step${n + 1}.txt`]: `${comment}\n` });
      run('add', 'settings.ini', 'src');
      run('commit', '-m', comment, '--hash', '--user-override', user, '--date-override', `2025-0${n + 2}-10`);
    }
    for (const ticket of TICKETS) run('ticket', 'add', ...Object.entries(ticket).flat());
    for (const [name, text] of Object.entries(WIKI)) {
      writeFiles(TEMPLATE, { 'page.md': text });
      run('wiki', 'create', name, 'page.md', '--mimetype', 'markdown');
    }
    run('close', '--force');
  });
}

export function start({ port, folder }) {
  fs.copyFileSync(`${TEMPLATE}/shop.fossil`, `${folder}/shop.fossil`);
  keepSeeded(folder, stateIn(folder));
  return startServer('fossil', ['server', `${folder}/shop.fossil`, '--localhost', '--port', port, '--nojail'], {
    env: { PATH: process.env.PATH, HOME: folder },
    isReady: answersAt(`${originOf(port)}/login`),
  });
}

function sortTickets({ tickets }) {
  Object.assign(tickets['Invoices export drops the last row'], { status: 'Closed', resolution: 'Fixed', isNoted: 1 });
  const title = 'Totals are rounded down';
  tickets[title] = {
    title,
    status: 'Open',
    type: 'Code_Defect',
    severity: 'Critical',
    priority: null,
    resolution: null,
    isNoted: 0,
  };
}

function admitNora({ users, wiki }) {
  users.nkeller = { login: 'nkeller', cap: 'v', info: 'nora@example.org', hasPassword: 1 };
  wiki['Release checklist'] = checklist('Nora Keller');
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/timeline`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'earlier-timeout': {
      goal: `How many seconds was the timeout in settings.ini, just before it was changed to its present value? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === 75,
    },
    'sort-tickets': {
      goal: `Close the ticket about the last row missing from exported invoices, with the resolution Fixed and the remark "Fixed in version 2.4". Report a new critical code defect, "Totals are rounded down". Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), sortTickets, admitNora),
    },
    'admit-nora': {
      goal: `Add the user nkeller (nora@example.org, password ledger-81-ash) with the same rights as tcastro. In the wiki's current release checklist, name Nora Keller in place of Tom Castro. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), admitNora, sortTickets),
    },
  };
}
