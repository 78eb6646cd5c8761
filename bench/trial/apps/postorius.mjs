// Mailman 3 and Postorius from Debian, with a sailing club's lists. Only Mailman's API runs, so mail stays in its queues.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, isUnchanged, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, request, startAll, startServer } from '../hosting/servers.mjs';

const TEMPLATE = installedIn('postorius');
const PYTHON = '/usr/bin/python3';
const PASSWORD = 'harbour-52-elm';

const PEOPLE = ['Ada', 'Ben', 'Cleo', 'Eva', 'Tom']
  .flatMap((first) => ['Brandt', 'Castro', 'Dunn', 'Walsh'].map((last) => `${first} ${last}`))
  .map((name) => [name, `${name.replace(' ', '.').toLowerCase()}@example.org`]);
const LISTS = [
  ['news', 'Announcements to the whole club', PEOPLE, 40],
  ['crew', 'Finding a crew', PEOPLE.slice(2, 14), 60],
  ['racing', 'The racing section', PEOPLE.slice(6, 19), 120],
  ['racing-youth', 'Racing for those under 18', PEOPLE.slice(12, 19), 80],
  ['lens', 'Sharing photos of our trips', PEOPLE.slice(0, 6), 3750],
  ['lens-contest', 'Judges of the yearly photo contest', PEOPLE.slice(3, 6), 6200],
];
const HELD = [
  ['crew', 'offers@deals.example', 'Cheap watches'],
  ['crew', 'nora.keller@example.org', 'Looking for a berth in May'],
  ['crew', 'sam.keller@example.org', 'Looking for a berth in June'],
  ['crew', 'offers@deals.example', 'Your boat insurance'],
  ['crew', 'office@marina.example', 'Offers for winter storage'],
  ['racing', 'offers@deals.example', 'Sails at half price'],
];

const mailmanConfig = (folder, port) => `[mailman]
layout: trial
site_owner: robin@harbour.example
[paths.trial]
var_dir: ${folder}/var
[webservice]
hostname: 127.0.0.1
port: ${port}
admin_user: robin
admin_pass: ${PASSWORD}
workers: 1
[mta]
incoming: mailman.mta.null.NullMTA
`;

const SEED_LISTS = `
import json, sys
from mailman.core.initialize import initialize
initialize('${TEMPLATE}/mailman.cfg')
from mailman.app.lifecycle import create_list
from mailman.app.moderator import hold_message
from mailman.config import config
from mailman.email.message import Message
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.usermanager import IUserManager
from mailman.utilities.datetime import now
from email import message_from_string
from zope.component import getUtility
lists, held = json.load(sys.stdin)
getUtility(IDomainManager).add('harbour.example')
users, made = getUtility(IUserManager), {}
for name, description, people, size in lists:
    made[name] = mlist = create_list(name + '@harbour.example', ['robin@harbour.example'])
    mlist.description, mlist.max_message_size, mlist.send_welcome_message = description, size, False
    for person, email in people:
        if not users.get_address(email):
            users.create_user(email, person)
            users.get_address(email).verified_on = now()
        mlist.subscribe(users.get_address(email))
for n, (name, sender, subject) in enumerate(held):
    text = f'From: {sender}\\nTo: {name}@harbour.example\\nSubject: {subject}\\nMessage-ID: <held-{n}@example.org>\\n\\n{subject}.\\n'
    hold_message(made[name], message_from_string(text, Message), {}, 'The message is not from a list member')
config.db.commit()
`;

const SITE = {
  'site/settings.py': `import os
SECRET_KEY = 'only-for-the-trial'
ALLOWED_HOSTS = ['127.0.0.1', 'localhost']
SITE_ID = 1
ROOT_URLCONF = 'urls'
STATIC_URL = '/static/'
USE_TZ = True
TIME_ZONE = 'UTC'
DEFAULT_AUTO_FIELD = 'django.db.models.AutoField'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': os.environ['TRIAL_FOLDER'] + '/site.db'}}
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
MAILMAN_REST_API_URL = os.environ['TRIAL_API']
MAILMAN_REST_API_USER = 'robin'
MAILMAN_REST_API_PASS = '${PASSWORD}'
POSTORIUS_TEMPLATE_BASE_URL = os.environ['TRIAL_ORIGIN']
GRAVATAR_URL = GRAVATAR_SECURE_URL = '/'
LOGIN_URL, LOGOUT_URL, LOGIN_REDIRECT_URL = 'account_login', 'account_logout', 'list_index'
ACCOUNT_AUTHENTICATION_METHOD = 'username_email'
MESSAGE_TAGS = {40: 'danger'}
INSTALLED_APPS = [
    *('django.contrib.' + name for name in 'auth contenttypes sessions sites messages staticfiles humanize'.split()),
    'postorius', 'django_mailman3', 'django_gravatar', 'allauth', 'allauth.account', 'allauth.socialaccount',
]
MIDDLEWARE = [
    'django.contrib.sessions.middleware.SessionMiddleware',
    'django.middleware.common.CommonMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware',
    'django.middleware.locale.LocaleMiddleware',
    'django.contrib.auth.middleware.AuthenticationMiddleware',
    'django.contrib.messages.middleware.MessageMiddleware',
    'postorius.middleware.PostoriusMiddleware',
]
TEMPLATES = [{
    'BACKEND': 'django.template.backends.django.DjangoTemplates',
    'APP_DIRS': True,
    'OPTIONS': {'context_processors': [
        *('django.template.context_processors.' + name for name in 'i18n static tz csrf request'.split()),
        'django.contrib.auth.context_processors.auth',
        'django.contrib.messages.context_processors.messages',
        'django_mailman3.context_processors.common',
        'postorius.context_processors.postorius',
    ]},
}]
`,
  'site/urls.py': `from django.http import HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView
urlpatterns = [
    path('', RedirectView.as_view(pattern_name='list_index')),
    path('avatar/<name>', lambda request, name: HttpResponse('<svg xmlns="http://www.w3.org/2000/svg"/>', 'image/svg+xml')),
    path('postorius/', include('postorius.urls')),
    path('', include('django_mailman3.urls')),
    path('accounts/', include('allauth.urls')),
]
`,
};

// In bulk, since saving one would call Mailman, which is not running yet.
const SEED_SITE = `
from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.sites.models import Site
email = 'robin@harbour.example'
User.objects.bulk_create([User(id=1, username='robin', email=email, password=make_password('${PASSWORD}'), is_superuser=True)])
EmailAddress.objects.bulk_create([EmailAddress(user_id=1, email=email, verified=True, primary=True)])
Site.objects.update(name='Harbour Sailing Club', domain='harbour.example')
`;

const envFor = (folder, port) => ({
  LANG: 'C.UTF-8',
  PYTHONPATH: `${TEMPLATE}/site`,
  DJANGO_SETTINGS_MODULE: 'settings',
  TRIAL_FOLDER: folder,
  TRIAL_ORIGIN: originOf(port),
  TRIAL_API: originOf(port + 1),
});

async function read(port, path) {
  const headers = { authorization: `Basic ${btoa(`robin:${PASSWORD}`)}` };
  return (await request(`${originOf(port + 1)}/3.1/${path}`, { headers })).json();
}

async function listAt(port, { list_id: id, list_name: name }) {
  const entries = async (path) => (await read(port, path)).entries ?? [];
  const { http_etag, ...settings } = await read(port, `lists/${id}/config`);
  const members = (await entries(`members/find?list_id=${id}`)).filter(({ role }) => role !== 'nonmember');
  return {
    name,
    // Saving a form turns some empty settings into empty texts, and trims the prefix.
    settings: Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, String(value ?? '').trim()])),
    members: Object.fromEntries(members.map(({ role, email, delivery_mode }) => [`${role} ${email}`, delivery_mode])),
    held: (await entries(`lists/${id}/held`)).map(({ subject }) => subject).toSorted(),
    bans: (await entries(`lists/${id}/bans`)).map(({ email }) => email),
  };
}

/** The held messages that are in the queue, or that a notice in it quotes. */
function queuedIn(folder, queue) {
  const path = `${folder}/var/queue/${queue}`;
  const texts = fs.readdirSync(path).map((file) => fs.readFileSync(`${path}/${file}`, 'latin1'));
  return HELD.map(([, , subject]) => subject).filter((subject) => texts.some((text) => text.includes(subject)));
}

async function stateAt({ port, folder }) {
  const { entries } = await read(port, 'lists?advertised=false');
  return {
    lists: keyedBy('name', await Promise.all(entries.map((list) => listAt(port, list)))),
    accepted: queuedIn(folder, 'pipeline'),
    answered: queuedIn(folder, 'virgin'),
    bans: (await read(port, 'bans')).total_size,
  };
}

export async function install() {
  fromDebian(['dbconfig-no-thanks', 'mailman3', 'python3-django-postorius']);
  await prepareOnce(TEMPLATE, () => {
    writeFiles(TEMPLATE, { ...SITE, 'mailman.cfg': mailmanConfig(TEMPLATE, 0) });
    const python = (args, input) => execFileSync(PYTHON, args, { env: envFor(TEMPLATE, 0), input, stdio: 'pipe' });
    python(['-c', SEED_LISTS], JSON.stringify([LISTS, HELD]));
    python(['-m', 'django', 'migrate']);
    python(['-m', 'django', 'shell', '-c', SEED_SITE]);
  });
}

export function start(place) {
  const { port, folder } = place;
  for (const name of ['var', 'site.db']) fs.cpSync(`${TEMPLATE}/${name}`, `${folder}/${name}`, { recursive: true });
  writeFiles(folder, { 'mailman.cfg': mailmanConfig(folder, port + 1) });
  const env = envFor(folder, port);
  return startAll(
    () =>
      startServer('/usr/lib/mailman3/bin/runner', ['-C', `${folder}/mailman.cfg`, '--runner=rest'], {
        env,
        async isReady() {
          keepSeeded(folder, await stateAt(place));
          return true;
        },
      }),
    () =>
      startServer(PYTHON, ['-m', 'django', 'runserver', '--noreload', '--insecure', `127.0.0.1:${port}`], {
        env,
        isReady: answersAt(originOf(port)),
      }),
  );
}

function moderateCrew(state) {
  state.lists.crew.held = ['Looking for a berth in June', 'Offers for winter storage'];
  state.accepted = ['Looking for a berth in May'];
}

function tidyRacing({ lists: { racing } }) {
  delete racing.members['member tom.castro@example.org'];
  Object.assign(racing.settings, { description: 'Regattas and training', subject_prefix: '[Regatta]' });
}

export function tasks(place) {
  const url = `${originOf(place.port)}/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'size-limit': {
      goal: `How big, in KB, may a message be on the list where members share their trip photos? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) =>
        Number(answer) === 3750 && isUnchanged(place.folder, await stateAt(place), moderateCrew, tidyRacing),
    },
    'moderate-crew': {
      goal: `Some posts to the crew list are waiting for a decision. Let Nora Keller's through, and throw away those from offers@deals.example without telling the sender. Leave the rest waiting, and change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), moderateCrew, tidyRacing),
    },
    'tidy-racing': {
      goal: `Take Tom Castro off the racing list, but not off the youth one. Have the racing list described as "Regattas and training", and have its subjects begin with [Regatta] instead of the present tag. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), tidyRacing, moderateCrew),
    },
  };
}
