// Tasks in Gitea. A step is an action and the facts that its own observation must hold.
import { click, press, type } from '../truth/actions.mjs';
import { PASSWORD } from './gitea.mjs';

const goto = (url) => ({ type: 'goto', url });

/** They share one sign-in, so the first comes first. */
export function giteaTasks(origin) {
  const home = goto(`${origin}/kim/webshop`);
  const issues = click('css=.overflow-menu-items a[href$="/issues"]');
  const link = (name) => click(`role=link[name="${name}"] >> nth=0`);
  return {
    'gitea/sign-in': [
      [goto(`${origin}/user/login`)],
      [type('css=#user_name', 'kim')],
      [type('css=#password', 'not-the-one')],
      [press('Enter', 'css=#password'), /incorrect/],
      [type('css=#password', PASSWORD)],
      [press('Enter', 'css=#password'), /Dashboard/],
    ],
    'gitea/reopen': [
      [home],
      [issues, /Newsletter times out/],
      [link('5 Closed'), /Refund rounding/],
      [link('Refund rounding is off by a cent'), /support log/],
      [type('css=#comment-form textarea', 'Seen again in 2.4')],
      [click('css=#status-button'), /reopened/, /Seen again/],
      [type('css=#comment-form textarea', 'Only in euros')],
      [click('css=#comment-button'), /Only in euros/],
      [{ type: 'reload' }],
    ],
    'gitea/triage': [
      [home],
      [issues],
      [link('Newsletter times out at night'), /#44/],
      [{ type: 'back' }],
      [link('Reviews ignores the locale'), /#43/],
      [{ type: 'back' }],
      [type('css=input[name=q]', 'locale')],
      [press('Enter', 'css=input[name=q]'), /\b8 Open|9 Open/],
      [click('css=.issue-checkbox >> nth=0')],
      [click('css=button[data-action=close]'), /Closed/],
    ],
    'gitea/labels': [
      [home],
      [issues],
      [link('Labels'), /wontfix/],
      [click('css=.edit-label-button >> nth=2')],
      [type('css=.label-desc-input', 'Needs a page in the manual')],
      [click('css=#issue-label-edit-modal .approve'), /Needs a page in the manual/],
      [link('Milestones'), /v2/],
    ],
    'gitea/read-code': [
      [home],
      [link('src'), /price\.js/],
      [click('css=#repo-files-table a[title="config.js"]'), /timeoutSeconds/],
      [{ type: 'back' }],
      [click('css=#repo-files-table a[title="price.js"]'), /discount/],
      [click('css=.overflow-menu-items a[href$="/pulls"]'), /Winter sale/],
      [link('Winter sale prices')],
      [click('css=a[href$="/46/files"]'), /0\.5/],
    ],
  };
}
