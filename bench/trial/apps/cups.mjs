// CUPS from Debian, with an office's printers and waiting jobs. It has no backend, so it can find and reach no device.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startServer } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('cups');

/** As name, description and location. */
const PRINTERS = [
  ['alder', 'Mono laser', 'Reception'],
  ['birch', 'Colour laser', 'Accounts, first floor'],
  ['cedar', 'Mono laser', 'Accounts, first floor'],
  ['elm', 'Mono laser', 'Sales, second floor'],
  ['hazel', 'Colour laser', 'Sales, second floor'],
  ['larch', 'Mono laser', 'Warehouse office'],
  ['maple', 'Delivery notes', 'Warehouse dock'],
  ['rowan', 'Colour laser', 'Board room'],
];
const CLASSES = { colour: ['birch', 'hazel', 'rowan'], sales: ['elm', 'hazel'] };
/** All are held. As printer, user, title and size in kilobytes. */
const JOBS = [
  ['birch', 'abrandt', 'Budget charts', 412],
  ['cedar', 'cdunn', 'Payroll March', 96],
  ['elm', 'tcastro', 'Price list', 640],
  ['cedar', 'tcastro', 'Expenses February', 57],
  ['hazel', 'tcastillo', 'Spring brochure', 880],
  ['larch', 'nkeller', 'Stock count', 133],
  ['birch', 'tcastillo', 'Sales by region', 205],
  ['larch', 'tcastro', 'Packing list', 21],
  ['birch', 'tcastro', 'Annual report draft', 318],
  ['larch', 'tcastillo', 'Packing list', 24],
  ['rowan', 'abrandt', 'Agenda', 12],
  ['cedar', 'tcastro', 'Expenses March', 64],
  ['alder', 'cdunn', 'Visitor badges', 45],
];

// Nobody signs in, since that would take an account on the system. So the server's own settings are out of reach.
const configOf = ({ port, folder }) => `Listen 127.0.0.1:${port}
Listen ${folder}/cups.sock
ServerName 127.0.0.1
Browsing Off
DefaultShared No
DefaultPaperSize Letter
WebInterface Yes
MaxJobTime 0
<Location />
  Order allow,deny
  Allow localhost
</Location>
<Location /admin/conf>
  AuthType Basic
  Require user @SYSTEM
</Location>
<Policy default>
  JobPrivateAccess all
  JobPrivateValues none
  <Limit All>
    Order deny,allow
  </Limit>
</Policy>
`;

const pathsOf = (folder) => `ServerRoot ${folder}/etc
ServerBin ${TEMPLATE}/bin
RequestRoot ${folder}/spool
TempDir ${folder}/spool/tmp
CacheDir ${folder}/cache
StateDir ${folder}/run
AccessLog ${folder}/access.log
ErrorLog ${folder}/error.log
PageLog ${folder}/page.log
Printcap ${folder}/printcap
SystemGroup root
FileDevice Yes
`;

const run = (folder, command, args, input) =>
  execFileSync(command, args, {
    env: { PATH: '/usr/sbin:/usr/bin', HOME: folder, CUPS_SERVER: `${folder}/cups.sock` },
    input,
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** The answer to an IPP operation, as one record for each printer or job. */
function ask(folder, operation, fields) {
  writeFiles(folder, {
    'ask.test': `{ OPERATION ${operation} GROUP operation
      ATTR charset attributes-charset utf-8 ATTR language attributes-natural-language en ATTR uri printer-uri $uri
      ATTR keyword requested-attributes ${fields.join()} ${fields.map((field) => `DISPLAY ${field}`).join(' ')} }`,
  });
  const uri = `ipp://${encodeURIComponent(`${folder}/cups.sock`)}/`;
  const [, ...lines] = run(folder, 'ipptool', ['-c', uri, `${folder}/ask.test`])
    .trim()
    .split('\n');
  return lines.map((line) => {
    const values = line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
    return Object.fromEntries(fields.map((field, n) => [field, values[n].replaceAll('"', '').trim()]));
  });
}

const PRINTER_FIELDS =
  'printer-name printer-info printer-location printer-state printer-is-accepting-jobs member-names media-default sides-default'.split(
    ' ',
  );

function stateIn(folder) {
  // Asking a printer for its options makes a job, so only the seeded ones are compared.
  const jobs = ask(folder, 'Get-Jobs', ['job-id', 'job-state', 'job-printer-uri']).filter(
    (job) => job['job-id'] <= JOBS.length,
  );
  return {
    printers: keyedBy('printer-name', ask(folder, 'CUPS-Get-Printers', PRINTER_FIELDS)),
    jobs: Object.fromEntries(
      jobs.map((job) => [job['job-id'], { state: job['job-state'], printer: job['job-printer-uri'].split('/').pop() }]),
    ),
    preferred: run(folder, 'lpstat', ['-d']).trim().split(' ').pop(),
  };
}

function seed(folder) {
  const admin = (...args) => run(folder, 'lpadmin', args);
  for (const [name, info, location] of PRINTERS) {
    const driver = ['-P', `${TEMPLATE}/ppd/generic.ppd`, '-o', 'Option1=True', '-o', 'Duplex=None'];
    admin('-p', name, '-E', '-v', 'file:/dev/null', '-D', info, '-L', location, ...driver);
  }
  for (const [name, members] of Object.entries(CLASSES)) {
    for (const member of members) admin('-p', member, '-c', name);
    admin('-p', name, '-E', '-D', `Any ${name} printer`);
  }
  admin('-d', 'alder');
  for (const [printer, user, title, size] of JOBS)
    run(
      folder,
      'lp',
      ['-U', user, '-d', printer, '-t', title, '-H', 'hold', '-o', 'raw'],
      Buffer.alloc(size * 1024, title),
    );
}

export async function install() {
  fromDebian(['cups', 'cups-ipp-utils']);
  await prepareOnce(TEMPLATE, () => {
    for (const name of ['backend', 'driver']) fs.mkdirSync(`${TEMPLATE}/bin/${name}`, { recursive: true });
    for (const name of ['cgi-bin', 'daemon', 'filter'])
      fs.symlinkSync(`/usr/lib/cups/${name}`, `${TEMPLATE}/bin/${name}`);
    execFileSync('ppdc', ['-d', `${TEMPLATE}/ppd`, '/usr/share/cups/drv/sample.drv']);
  });
}

export async function start(place) {
  const { port, folder } = place;
  writeFiles(folder, { 'etc/cupsd.conf': configOf(place), 'etc/cups-files.conf': pathsOf(folder) });
  for (const name of ['spool/tmp', 'cache', 'run']) fs.mkdirSync(`${folder}/${name}`, { recursive: true });
  const args = ['-f', '-c', `${folder}/etc/cupsd.conf`, '-s', `${folder}/etc/cups-files.conf`];
  const server = await startServer('/usr/sbin/cupsd', args, { isReady: answersAt(`${originOf(port)}/printers/`) });
  try {
    seed(folder);
    keepSeeded(folder, stateIn(folder));
  } catch (error) {
    await server.stop();
    throw error;
  }
  return server;
}

function serviceLarch({ jobs, printers }) {
  jobs[6].printer = jobs[10].printer = 'maple';
  delete jobs[8];
  printers.larch['printer-is-accepting-jobs'] = 'false';
}

function savePaper(state) {
  Object.assign(state.printers.elm, { 'media-default': 'iso_a4_210x297mm', 'sides-default': 'two-sided-long-edge' });
  state.preferred = 'elm';
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  return {
    'waiting-size': {
      goal: 'How many kilobytes in all does the user tcastro have waiting on the printers that stand in Accounts? Give the number with `done NUMBER`, and change nothing.',
      url,
      check: async (answer) =>
        Number(answer) === 57 + 318 + 64 && isUnchanged(folder, stateIn(folder), serviceLarch, savePaper),
    },
    'service-printer': {
      goal: "The printer in the warehouse office is going away for repair. Cancel tcastro's job on it, send its other jobs to the printer at the warehouse dock (leave them on hold), and have it refuse new jobs. Change nothing else.",
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), serviceLarch, savePaper),
    },
    'save-paper': {
      goal: 'Have the black-and-white printer in Sales print on A4, on both sides and bound on the long edge, unless it is told otherwise. Make it the default printer of the server. Change nothing else.',
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), savePaper, serviceLarch),
    },
  };
}
