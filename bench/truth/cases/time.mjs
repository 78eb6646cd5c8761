// Changes that come late, pass quickly or never stop.
import { click, type, wait } from '../actions.mjs';
import { go, site } from '../page.mjs';

export default {
  'time/toast': {
    html: site(
      go('Save'),
      `$('go').onclick = () => { setTimeout(() => { $('out').textContent = 'Draft saved'; }, 150);
      setTimeout(() => { $('out').textContent = ''; }, 450); }`,
    ),
    steps: [[click('Save'), { says: [/Draft saved/] }]],
  },
  'time/slow-fetch': {
    html: site(
      go('Search'),
      `$('go').onclick = async () => { $('out').textContent = 'Loading';
      await fetch('/slow?ms=800'); $('out').textContent = '14 flights found'; }`,
    ),
    steps: [[click('Search'), { says: [/14 flights found/] }]],
  },
  'time/debounced-search': {
    html: site(
      '<input id="q" placeholder="City"><ul id="out"></ul>',
      `let timer; $('q').oninput = () => { clearTimeout(timer);
      timer = setTimeout(async () => { await fetch('/slow?ms=400'); $('out').innerHTML = '<li><a href="#l">Lisbon, Portugal</a>'; }, 300); }`,
    ),
    steps: [[type('City', 'Lis'), { says: [/Lisbon, Portugal/] }]],
  },
  'time/timer': {
    html: site(
      go('Check stock'),
      `$('go').onclick = () => setTimeout(() => { $('out').textContent = '3 left in stock'; }, 800)`,
    ),
    steps: [[click('Check stock'), { says: [/3 left in stock/] }]],
  },
  'time/never-idle': {
    html: site(
      go('Follow'),
      `new EventSource('/events'); setInterval(() => fetch('/slow?ms=150'), 100);
      $('go').onclick = () => { $('out').textContent = 'You follow this thread'; }`,
    ),
    steps: [[click('Follow'), { says: [/You follow this thread/] }]],
  },
  'time/still-pending': {
    html: site(go('Export'), `$('go').onclick = () => fetch('/slow?ms=40000')`),
    steps: [[click('Export'), { says: [/pending/i, /\/slow/] }]],
  },
  'time/clock-and-spinner': {
    html: site(
      `<p id="clock"></p><div class="at" style="width:24px;height:24px;border:4px solid #ccc;border-top-color:#000;
      animation:turn 1s linear infinite"></div><style>@keyframes turn{to{rotate:360deg}}</style><button>Sync</button>${go('Book')}`,
      `setInterval(() => { $('clock').textContent = new Date().toISOString().slice(11, 21); }, 200);
      $('go').onclick = () => { $('out').textContent = 'Seat 14C booked'; }`,
    ),
    steps: [
      [wait(2500), {}],
      [click('Sync'), {}],
      [click('Book'), { says: [/Seat 14C booked/] }],
    ],
  },
};
