// What happens outside the page.
import { click, dialog } from '../actions.mjs';
import { go, site } from '../page.mjs';

export default {
  'browser/alert': {
    ownBrowser: true,
    html: site(go('Charge'), `$('go').onclick = () => alert('Card declined')`),
    steps: [[click('Charge'), { says: [/Card declined/] }]],
  },
  'browser/confirm': {
    ownBrowser: true,
    html: site(
      go('Delete'),
      `$('go').onclick = () => setTimeout(() => { if (confirm('Remove 3 files?')) $('out').textContent = 'Files are in the bin'; })`,
    ),
    steps: [
      [click('Delete'), { says: [/Remove 3 files\?/] }],
      [dialog(true), { says: [/Files are in the bin/] }],
    ],
  },
  'browser/new-tab': {
    ownBrowser: true,
    html: site('<a href="next" target="_blank">View receipt</a>'),
    pages: { next: '<title>Receipt</title><h1>Receipt 42</h1>' },
    steps: [[click('View receipt'), { says: [/\btabs?\b/i, /Receipt/] }]],
  },
  'browser/download': {
    ownBrowser: true,
    html: site('<a href="/attachment?name=q3-sales.csv">Get the file</a>'),
    steps: [[click('Get the file'), { says: [/q3-sales\.csv/, /download/i] }]],
  },
  'browser/errors': {
    html: site(
      go('Submit'),
      `$('go').onclick = async () => { await fetch('/status?code=503', { method: 'POST' }); throw new Error('order id is undefined'); }`,
    ),
    steps: [[click('Submit'), { says: [/503/, /order id is undefined/] }]],
  },
  'browser/console-flood': {
    html: site(
      go('Start'),
      `$('go').onclick = () => { for (let i = 0; i < 2000; i++) { console.log('tick ' + i); console.error('socket closed'); } }`,
    ),
    steps: [[click('Start'), { says: [/socket closed/] }]],
  },
};
