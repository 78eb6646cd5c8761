// Wagtail from conda-forge: its starter project, with a botanical garden's pages, events and their history.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { fromConda, fromDebian, installedIn, prepareOnce, writeFiles } from '../hosting/programs.mjs';
import { answersAt, originOf, startServer } from '../hosting/servers.mjs';
import { rowsIn } from '../hosting/sqlite.mjs';

const ENV = `${installedIn('wagtail')}/env`;
const SITE = `${installedIn('wagtail')}/site`;
const PASSWORD = 'harbour-52-elm';

const MODELS = `from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page

class HomePage(Page):
    max_count = 1

class StandardPage(Page):
    template = "home/page.html"
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ["body"]

class EventPage(Page):
    template = "home/page.html"
    date = models.DateField()
    venue = models.CharField(max_length=40, choices=[(v, v) for v in ["Glasshouse", "Lecture room", "Orchard"]])
    places = models.PositiveIntegerField()
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ["date", "venue", "places", "body"]
    subpage_types = []
`;

const PAGE = `{% extends "base.html" %}{% load wagtailcore_tags %}
{% block content %}<h1>{{ page.title }}</h1>
{% if page.date %}<p>{{ page.date }}, {{ page.venue }}, {{ page.places }} places</p>{% endif %}
{{ page.body|richtext }}{% endblock %}`;

const SETTINGS = `import os
from .base import DATABASES
DATABASES["default"]["NAME"] = os.environ["TRIAL_FOLDER"] + "/db.sqlite3"
DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 20}
WAGTAIL_SITE_NAME = "Botanical garden"
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
WAGTAILREDIRECTS_AUTO_CREATE = False
`;

const SEED = `import datetime
from django.contrib.auth.models import User
from home.models import *
from wagtail.models import PageLogEntry, Revision
User.objects.create_superuser("robin", "robin@example.org", "${PASSWORD}", first_name="Robin", last_name="Hale")
ada, ben, cleo = [User.objects.create_superuser(first.lower(), first_name=first, last_name=last)
    for first, last in [("Ada", "Brandt"), ("Ben", "Castro"), ("Cleo", "Dunn")]]
day = datetime.datetime(2025, 1, 6, 10, tzinfo=datetime.UTC)
def publish(page, user):
    global day
    day += datetime.timedelta(days=2)
    revision = page.save_revision(user=user, log_action=True)
    revision.publish(user=user)
    Revision.objects.filter(pk=revision.pk).update(created_at=day)
    PageLogEntry.objects.filter(page=page, timestamp__gt=day + datetime.timedelta(days=1)).update(timestamp=day)
    page.refresh_from_db()
def add(parent, page):
    parent.refresh_from_db()
    parent.add_child(instance=page)
    publish(page, ada)
    return page
def plain(parent, title):
    return add(parent, StandardPage(title=title, body=f"<p>Ask at the gate about {title.lower()}.</p>"))
home = HomePage.objects.get()
visit, events, schools, archive = [plain(home, title) for title in ["Visit", "Events", "Schools", "Archive"]]
for title in ["Opening hours", "Getting here", "Accessibility"]: plain(visit, title)
plain(schools, "Admission")
plain(archive, "Past events")
plain(archive, "Past exhibitions")
admission = plain(visit, "Admission")
for user, adult, family in [(ada, 8, 19), (ben, 9, 22), (cleo, 9, 24), (ada, 11, 24), (ben, 11, 27), (cleo, 12, 27)]:
    admission.body = f"<p>Adults pay {adult} euros.</p><p>A family ticket costs {family} euros.</p>"
    publish(admission, user)
kinds = ["Seed swap", "Pruning course", "Pruning course for beginners", "Bat walk", "Apple day", "Orchid show"]
for n, (year, kind) in enumerate((year, kind) for year in [2024, 2025] for kind in kinds):
    add(events, EventPage(title=f"{kind} {year}", date=datetime.date(year, 3 + n % 6, 4 + n), places=12 + n * 3,
        venue=["Glasshouse", "Orchard", "Lecture room"][(n + n // 6) % 3], body="<p>Book at the gate.</p>"))
`;

const envOf = (folder) => ({ ...process.env, TRIAL_FOLDER: folder });

function stateIn(folder) {
  const rows = (query) => rowsIn(`${folder}/db.sqlite3`, query);
  const pages = rows(`select parent.title || ' > ' || p.title as place, p.live, p.has_unpublished_changes as hasDraft,
      date, venue, places, coalesce(e.body, s.body, '') as body
    from wagtailcore_page p join wagtailcore_page parent on parent.path = substr(p.path, 1, length(p.path) - 4)
    left join home_eventpage e on e.page_ptr_id = p.id left join home_standardpage s on s.page_ptr_id = p.id`);
  const texts = pages.map((page) => ({ ...page, body: page.body.replace(/<[^>]*>/g, '').trim() }));
  return {
    pages: keyedBy('place', texts),
    twice: pages.length - new Set(pages.map(({ place }) => place)).size,
    redirects: rows(`select old_path, is_permanent, url_path from wagtailredirects_redirect
      left join wagtailcore_page p on p.id = redirect_page_id`),
    users: rows('select username, is_active from auth_user'),
  };
}

export async function install() {
  fromDebian(['sqlite3']);
  fromConda(ENV, 'wagtail', ['wagtail=7.3.1', 'python=3.12']);
  await prepareOnce(SITE, () => {
    const run = (program, ...args) =>
      execFileSync(`${ENV}/bin/${program}`, args, { cwd: SITE, env: envOf(SITE), stdio: 'pipe' });
    run('wagtail', 'start', 'garden', '.');
    writeFiles(SITE, {
      'home/models.py': MODELS,
      'home/templates/home/page.html': PAGE,
      'home/templates/home/home_page.html': PAGE,
      'garden/settings/local.py': SETTINGS,
      'seed.py': SEED,
    });
    run('python', 'manage.py', 'makemigrations', 'home');
    run('python', 'manage.py', 'migrate');
    run('python', 'manage.py', 'shell', '-c', 'import seed');
  });
}

export function start({ port, folder }) {
  fs.copyFileSync(`${SITE}/db.sqlite3`, `${folder}/db.sqlite3`);
  rowsIn(`${folder}/db.sqlite3`, `update wagtailcore_site set hostname = '127.0.0.1', port = ${port}`);
  keepSeeded(folder, stateIn(folder));
  return startServer(`${ENV}/bin/python`, ['manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`], {
    cwd: SITE,
    env: envOf(folder),
    isReady: answersAt(`${originOf(port)}/admin/login/`),
  });
}

function announceCourse({ pages }) {
  const place = 'Events > Grafting course';
  pages[place] = {
    ...pages['Events > Pruning course 2025'],
    place,
    date: '2027-03-13',
    places: 16,
    body: 'Bring your own knife.',
  };
  Object.assign(pages['Events > Bat walk 2025'], { live: 0, hasDraft: 1 });
}

function tidySite({ pages, redirects }) {
  const place = 'Past events > Pruning course 2024';
  pages[place] = { ...pages['Events > Pruning course 2024'], place };
  delete pages['Events > Pruning course 2024'];
  redirects.push({ old_path: '/tickets', is_permanent: 0, url_path: '/home/visit/admission/' });
}

export function tasks({ port, folder }) {
  const url = `${originOf(port)}/admin/`;
  const terms = `Sign in as robin with the password ${PASSWORD}.`;
  return {
    'earlier-price': {
      goal: `How many euros did the visitors' admission page ask for a family ticket, just before that price was changed to the present one? Give the number with \`done NUMBER\`, and change nothing. ${terms}`,
      url,
      check: async (answer) => Number(answer) === 24,
    },
    'announce-course': {
      goal: `Publish a new event "Grafting course" among the events: on 13 March 2027, with 16 places, at the venue of "Pruning course 2025", and with the text "Bring your own knife." Take the bat walk of 2025 off the site without deleting it. Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), announceCourse, tidySite),
    },
    'tidy-site': {
      goal: `Move the page "Pruning course 2024" under "Past events" in the archive. Have the address /tickets redirect, temporarily, to the admission page of the section "Visit" (the page itself, not a typed address). Change nothing else. ${terms}`,
      url,
      check: async () => isOnlyChange(folder, stateIn(folder), tidySite, announceCourse),
    },
  };
}
