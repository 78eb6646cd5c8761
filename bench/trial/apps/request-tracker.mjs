// Request Tracker from Debian, on its own server and SQLite, with an office's tickets. It sends no mail.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startServer } from '../hosting/servers.mjs';
import { rowsIn } from '../hosting/sqlite.mjs';

const TEMPLATE = installedIn('request-tracker');
const PACKAGES = 'dbconfig-no-thanks request-tracker5 rt5-db-sqlite rt5-standalone sqlite3'.split(' ');
const PASSWORD = 'harbour-52-elm';

const STAFF = {
  robin: 'Robin Hale',
  abrandt: 'Ada Brandt',
  tcastro: 'Tom Castro',
  twalsh: 'Tom Walsh',
  cdunn: 'Cleo Dunn',
};
const FAULTS = {
  'Printer jams': 'IT',
  'No network': 'IT',
  'Projector flickers': 'IT',
  'Radiator leaks': 'Facilities',
  'Door will not lock': 'Facilities',
};
const ROOMS = [104, 114, 140, 201, 210, 305];
const TICKETS = ROOMS.flatMap((room, r) =>
  Object.entries(FAULTS).map(([fault, queue], f) => ({
    subject: `${fault} in room ${room}`,
    queue,
    owner: ['abrandt', 'tcastro', 'twalsh', 'cdunn', 'Nobody'][(r + f) % 5],
    status: (r * 2 + f) % 4 === 1 ? 'resolved' : 'open',
    requestor: `${['eva', 'finn', 'gia', 'hugo'][(r + f * 3) % 4]}@example.org`,
    comments: [
      `The repair is quoted at ${120 + r * 35 + f * 10} euros.`,
      'Asked for a second quote.',
      `We accepted the second quote, of ${95 + r * 31 + f * 7} euros.`,
    ],
  })),
);
TICKETS.push({
  subject: 'Water under the heater, room 210',
  queue: 'Facilities',
  owner: 'Nobody',
  status: 'new',
  requestor: 'iris@example.org',
  comments: [],
});
const idOf = (subject) => TICKETS.findIndex((ticket) => ticket.subject === subject) + 1;

const CONFIG = `Set($rtname, 'example.org');
Set($Organization, 'example.org');
Set($Timezone, 'UTC');
Set($DatabaseType, 'SQLite');
Set($DatabaseName, "$ENV{TRIAL_FOLDER}/rt.db");
Set($WebDomain, '127.0.0.1');
Set($WebPort, $ENV{TRIAL_WEB_PORT} || 80);
Set($WebPath, '');
Set($CorrespondAddress, 'help@example.org');
Set($CommentAddress, 'help-comment@example.org');
Set($MailCommand, sub { 1 });
Set($LogToSyslog, undef);
Set(%GnuPG, Enable => 0);
$RT::MasonDataDir = "$ENV{TRIAL_FOLDER}/mason";
$RT::MasonSessionDir = "$ENV{TRIAL_FOLDER}/sessions";
1;`;

const SEED = `use lib '/usr/share/request-tracker5/lib';
use RT -init; use JSON; use MIME::Entity;
my ($staff, $tickets) = @{decode_json($ARGV[0])};
for my $name (sort keys %$staff) {
  my $user = RT::User->new(RT->SystemUser);
  $user->Create(Name => $name, RealName => $staff->{$name}, EmailAddress => "$name\\@example.org", Privileged => 1,
    Password => '${PASSWORD}');
  $user->PrincipalObj->GrantRight(Right => $_, Object => RT->System) for qw(SuperUser OwnTicket);
}
RT::Queue->new(RT->SystemUser)->Create(Name => $_) for qw(IT Facilities Purchasing);
for my $fields (@$tickets) {
  my $ticket = RT::Ticket->new(RT::CurrentUser->new('abrandt'));
  my $text = MIME::Entity->build(Type => 'text/plain', Data => "$fields->{subject}. Could someone have a look?");
  $ticket->Create(Subject => $fields->{subject}, Queue => $fields->{queue}, Owner => $fields->{owner},
    Requestor => $fields->{requestor}, MIMEObj => $text) or die;
  $ticket->Comment(Content => $_) for @{$fields->{comments}};
  $ticket->SetStatus($fields->{status});
}`;

const envOf = (folder, port = '') => ({
  ...process.env,
  RT_SITE_CONFIG: `${TEMPLATE}/RT_SiteConfig.pm`,
  RT_SITE_CONFIG_DIR: `${TEMPLATE}/none`,
  TRIAL_FOLDER: folder,
  TRIAL_WEB_PORT: port,
});

function stateIn(folder) {
  const rows = (query) => rowsIn(`${folder}/rt.db`, query);
  const tickets = rows(`select t.id, EffectiveId as mergedInto, Subject as subject, q.Name as queue, u.Name as owner,
      Status as status, Priority as priority, substr(Due, 1, 10) as due
    from Tickets t join Queues q on q.id = Queue join Users u on u.id = Owner`);
  const messages = rows(`select ObjectId as ticket, Type as type, group_concat(Content) as text from Transactions t
    join Attachments on TransactionId = t.id where Type in ('Comment', 'Correspond') group by t.id`);
  const watchers = rows(`select Instance as ticket, g.Name || ' ' || EmailAddress as watcher from Groups g
    join GroupMembers on GroupId = g.id join Users u on u.id = MemberId
    where Domain = 'RT::Ticket-Role' and g.Name <> 'Owner'`);
  const detailed = tickets.map(({ id, mergedInto, ...fields }) => {
    const own = (records) => records.filter(({ ticket }) => ticket === id);
    if (mergedInto !== id) return { id, mergedInto };
    return {
      id,
      ...fields,
      messages: own(messages).map(({ type, text }) => type + (/valve is on order/i.test(text) ? ' on the valve' : '')),
      watchers: own(watchers)
        .map(({ watcher }) => watcher)
        .toSorted(),
    };
  });
  return { tickets: keyedBy('id', detailed), staff: rows('select id from Principals where Disabled') };
}

export async function install() {
  fromDebian(PACKAGES);
  await prepareOnce(TEMPLATE, () => {
    writeFiles(TEMPLATE, { 'RT_SiteConfig.pm': CONFIG });
    const options = { env: envOf(TEMPLATE), stdio: 'pipe' };
    execFileSync('/usr/sbin/rt-setup-database-5', ['--action', 'init', '--dba-password', ''], options);
    execFileSync('perl', ['-e', SEED, JSON.stringify([STAFF, TICKETS])], options);
  });
}

export function start({ port, folder }) {
  fs.copyFileSync(`${TEMPLATE}/rt.db`, `${folder}/rt.db`);
  for (const name of ['mason', 'sessions']) fs.mkdirSync(`${folder}/${name}`);
  keepSeeded(folder, stateIn(folder));
  const args = [
    '--server',
    'Starlet',
    '--listen',
    `127.0.0.1:${port}`,
    '--max-workers',
    '4',
    '--max-reqs-per-child',
    '10000',
  ];
  return startServer('/usr/share/request-tracker5/libexec/rt-server', args, {
    env: envOf(folder, port),
    isReady: answersAt(`${originOf(port)}/`),
  });
}

function mergeLeak({ tickets }) {
  const [twin, id] = [idOf('Water under the heater, room 210'), idOf('Radiator leaks in room 210')];
  tickets[id].watchers = [...tickets[id].watchers, ...tickets[twin].watchers].toSorted();
  tickets[id].messages.push('Comment on the valve');
  tickets[id].due = '2027-03-12';
  tickets[twin] = { id: twin, mergedInto: id };
}

function handOver({ tickets }) {
  for (const ticket of Object.values(tickets))
    if (ticket.owner === 'tcastro' && ticket.queue === 'IT' && ticket.status === 'open') ticket.owner = 'cdunn';
  tickets[idOf('Projector flickers in room 104')].queue = 'Purchasing';
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'accepted-quote': {
      goal: `The network in room 114 was out some time ago. How many euros was the quote that we accepted for its repair? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === 133,
    },
    'merge-leak': {
      goal: `The leaking radiator in room 210 was reported a second time, in other words. Merge the newer ticket into the older one. Then make that one due on 12 March 2027, and note there "The valve is on order." for the staff only, not as a reply. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), mergeLeak, handOver),
    },
    'hand-over': {
      goal: `Tom Castro is away. Give his unresolved tickets in the queue IT to Cleo Dunn. Move the ticket about the projector in room 104 to the queue Purchasing. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), handOver, mergeLeak),
    },
  };
}
